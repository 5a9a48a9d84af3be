#include "terrain/gdal_state.h"

#include "base/host.h"

#include <cpl_conv.h>
#include <cpl_multiproc.h>
#include <gdal.h>

enum { GDAL_CACHE_SIZE = 256 << 20 };

/* The library's only globals: they guard GDAL's, which two threads cannot set at once. */
static CPLMutex *lock;
static int64_t claimed, unclaimed_limit;

static void acquire(void)
{
    enum { PATIENCE_SECONDS = 1000 };
    CPLCreateOrAcquireMutex(&lock, PATIENCE_SECONDS);
}

void gdal_start(void)
{
    static bool has_started;
    acquire();
    if (!has_started || GDALGetDriverCount() == 0) {
        GDALAllRegister();
        if (!CPLGetConfigOption("GDAL_CACHEMAX", NULL) && GDALGetCacheMax64() > GDAL_CACHE_SIZE)
            GDALSetCacheMax64(GDAL_CACHE_SIZE);
    }
    has_started = true;
    CPLReleaseMutex(lock);
}

void gdal_hush(void)
{
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLErrorReset();
    CPLSetThreadLocalConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
}

void gdal_speak(void)
{
    CPLSetThreadLocalConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", NULL);
    CPLPopErrorHandler();
}

static void add_to_claims(int64_t change)
{
    acquire();
    if (claimed == 0)
        unclaimed_limit = GDALGetCacheMax64();
    claimed += change;
    GDALSetCacheMax64(claimed ? MIN(claimed, unclaimed_limit) : unclaimed_limit);
    CPLReleaseMutex(lock);
}

void gdal_cache_claim(int64_t size)
{
    add_to_claims(size);
}

void gdal_cache_release(int64_t size)
{
    add_to_claims(-size);
}
