#include "base/file_posix.h"

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>

static const char ACL[] = "system.posix_acl_access";

/* These vouch for the old content, and the kernel drops or renews them on a write. */
static bool is_tied_to_content(const char *name)
{
    return !strcmp(name, "security.capability") || !strcmp(name, "security.ima") ||
           !strcmp(name, "security.evm");
}

static bool copy_attributes(const kerf_host *host, int descriptor, const char *old_path)
{
    fremovexattr(descriptor, ACL); /* The folder's default, which the old file may have shed. */
    if (listxattr(old_path, NULL, 0) <= 0)
        return true;
    char *names = memory_allocate(host, XATTR_LIST_MAX + XATTR_SIZE_MAX, 1);
    if (!names)
        return false;
    char *value = names + XATTR_LIST_MAX;
    ssize_t length = listxattr(old_path, names, XATTR_LIST_MAX);
    for (const char *name = names; name - names < length; name += strlen(name) + 1) {
        ssize_t size = getxattr(old_path, name, value, XATTR_SIZE_MAX);
        if (size >= 0 && !is_tied_to_content(name))
            fsetxattr(descriptor, name, value, (size_t)size, 0);
    }
    memory_free(host, names);
    return true;
}
#else
static bool copy_attributes(const kerf_host *host, int descriptor, const char *old_path)
{
    (void)host, (void)descriptor, (void)old_path;
    return true;
}
#endif

bool file_inherit(const kerf_host *host, int descriptor, const char *old_path,
                  const struct stat *old)
{
    /* Only root may give a file away, but anyone may choose among their own groups. */
    bool same_owner = fchown(descriptor, old->st_uid, old->st_gid) == 0;
    bool same_group = same_owner || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & (same_owner ? 07777 : 0777);
    if (!same_group) /* Another group gains nothing that everyone did not have. */
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    if (!copy_attributes(host, descriptor, old_path))
        return false;
    fchmod(descriptor, mode); /* Some file systems have no modes. */
    return true;
}
