#include "trials.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <stdio.h>
#include <zlib.h>

void trial_digest(trial *self, const void *bytes, size_t size)
{
    if (size)
        self->digest = (uint32_t)crc32_z(self->digest, bytes, size);
}

void trial_digest_mesh(trial *self, const kerf_mesh *mesh)
{
    trial_digest(self, mesh->positions, mesh->vertex_count * sizeof *mesh->positions);
    trial_digest(self, mesh->indices, mesh->triangle_count * sizeof(uint32_t[3]));
}

void trial_digest_path(trial *self, const char *path)
{
    VSIStatBufL about;
    require(VSIStatL(path, &about) == 0);
    if (!VSI_ISDIR(about.st_mode)) {
        buffer bytes = contents_of(path);
        trial_digest(self, bytes.data, bytes.size);
        buffer_free(&bytes);
        return;
    }
    char **names = VSIReadDir(path), inner[1024];
    for (char **name = names; name && *name; name++) {
        if (**name == '.')
            continue;
        trial part = {0};
        snprintf(inner, sizeof inner, "%s/%s", path, *name);
        trial_digest(&part, *name, strlen(*name));
        trial_digest_path(&part, inner);
        self->digest += part.digest; /* A folder lists its names in no order. */
    }
    CSLDestroy(names);
}

static kerf_status attempt(const kerf_host *host, void *input)
{
    trial *self = input;
    self->digest = 0;
    self->error = (kerf_error){0};
    kerf_status status = self->call(host, self);
    if (status == KERF_OK) {
        assert_int_equal(self->digest, self->usual_digest);
    } else {
        assert_contains(self->error.message, "out of memory");
        assert_int_equal(self->error.status, status);
    }
    return status;
}

void trial_fail_each_allocation(trial each)
{
    assert_ok(each.call(NULL, &each), &each.error);
    each.usual_digest = each.digest;
    fail_each_allocation(attempt, &each);
}
