#include "view/chunk_cache.h"

#include "base/thread.h"
#include "view/chunk_look.h"

/* Few are asked for at a time, so that a change of view is followed soon. */
enum { MAX_LOADERS = 4, MAX_WANTED = 128 };

typedef struct cached_chunk {
    ready_chunk ready;
    struct cached_chunk *next; /* Among the prepared, and then among the resident. */
    draw_vertex *vertices;     /* These two go once OpenGL has them. */
    uint8_t *rgba;
    uint64_t last_frame;
} cached_chunk;

struct chunk_cache {
    const kerf_host *host;
    const kerf_terrain *terrain;
    cached_chunk **by_node, *resident;
    size_t bytes, byte_limit;
    uint64_t frame;
    uint32_t wanted[MAX_WANTED], wanted_count;
    thread loaders[MAX_LOADERS];
    uint32_t loader_count;

    monitor monitor; /* Guards the rest. */
    bool *is_taken;  /* By node: being prepared, prepared, or resident. */
    uint32_t queue[MAX_WANTED], queue_next, queue_count, busy_count;
    cached_chunk *prepared;
    kerf_error failure;
    bool closing;
};

static size_t size_of(const kerf_chunk *chunk)
{
    return chunk->vertex_count * (sizeof(kerf_chunk_vertex) + sizeof(draw_vertex)) +
           chunk->triangle_count * sizeof(uint32_t[6]) +
           chunk->columns * chunk->rows * sizeof(uint8_t[4]);
}

/* On a loader's thread, the chunk has nothing of OpenGL's yet. */
static void discard(chunk_cache *cache, cached_chunk *entry)
{
    if (!entry)
        return;
    draw_mesh_free(&entry->ready.mesh);
    draw_texture_free(entry->ready.picture);
    kerf_chunk_free(entry->ready.chunk);
    memory_free(cache->host, entry->vertices);
    memory_free(cache->host, entry->rgba);
    memory_free(cache->host, entry);
}

static kerf_status prepare(const chunk_cache *cache, uint32_t node, cached_chunk *entry,
                           kerf_error *error)
{
    TRY(kerf_chunk_read(cache->terrain, node, &entry->ready.chunk, error));
    const kerf_chunk *chunk = entry->ready.chunk;
    entry->vertices = memory_allocate(cache->host, chunk->vertex_count, sizeof *entry->vertices);
    entry->rgba = memory_allocate(cache->host, chunk->columns * chunk->rows, 4);
    if (!entry->vertices || !entry->rgba)
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < chunk->vertex_count; i++) {
        const kerf_chunk_vertex *vertex = &chunk->vertices[i];
        entry->vertices[i] =
            chunk_draw_vertex(cache->terrain, chunk, vertex, vertex->column, vertex->row);
    }
    return chunk_paint(cache->host, cache->terrain, chunk, entry->rgba, error);
}

/* Called with the lock, which it lets go while it works. */
static void load_next(chunk_cache *cache)
{
    uint32_t node = cache->queue[cache->queue_next++];
    cache->is_taken[node] = true;
    cache->busy_count++;
    monitor_unlock(&cache->monitor);
    kerf_error error;
    cached_chunk *entry = memory_zeroed(cache->host, 1, sizeof *entry);
    kerf_status status = entry ? prepare(cache, node, entry, &error) : FAIL_NO_MEMORY(&error);
    monitor_lock(&cache->monitor);
    cache->busy_count--;
    if (status == KERF_OK) {
        entry->next = cache->prepared;
        cache->prepared = entry;
    } else {
        cache->failure = error;
        discard(cache, entry);
    }
    monitor_wake_all(&cache->monitor);
}

static void run_loader(void *argument)
{
    chunk_cache *cache = argument;
    monitor_lock(&cache->monitor);
    while (!cache->closing) {
        if (cache->queue_next < cache->queue_count)
            load_next(cache);
        else
            monitor_wait(&cache->monitor);
    }
    monitor_unlock(&cache->monitor);
}

kerf_status chunk_cache_open(const kerf_host *host, const kerf_terrain *terrain, size_t byte_limit,
                             chunk_cache **result, kerf_error *error)
{
    chunk_cache *cache = memory_zeroed(host, 1, sizeof *cache);
    *result = NULL;
    if (!cache)
        return FAIL_NO_MEMORY(error);
    cache->host = host;
    cache->terrain = terrain;
    cache->byte_limit = byte_limit;
    monitor_init(&cache->monitor);
    cache->by_node = memory_zeroed(host, terrain->info.node_count, sizeof(cached_chunk *));
    cache->is_taken = memory_zeroed(host, terrain->info.node_count, sizeof *cache->is_taken);
    if (!cache->by_node || !cache->is_taken) {
        chunk_cache_close(cache);
        return FAIL_NO_MEMORY(error);
    }
    uint32_t wanted = MIN(MAX(host->thread_count - 1, 1), MAX_LOADERS);
    while (cache->loader_count < wanted &&
           thread_start(&cache->loaders[cache->loader_count], run_loader, cache))
        cache->loader_count++;
    *result = cache;
    return KERF_OK;
}

static void discard_all(chunk_cache *cache, cached_chunk *list)
{
    for (cached_chunk *next; list; list = next) {
        next = list->next;
        discard(cache, list);
    }
}

void chunk_cache_close(chunk_cache *cache)
{
    if (!cache)
        return;
    monitor_lock(&cache->monitor);
    cache->closing = true;
    monitor_wake_all(&cache->monitor);
    monitor_unlock(&cache->monitor);
    for (uint32_t i = 0; i < cache->loader_count; i++)
        thread_join(&cache->loaders[i]);
    discard_all(cache, cache->prepared);
    discard_all(cache, cache->resident);
    monitor_destroy(&cache->monitor);
    memory_free(cache->host, cache->by_node);
    memory_free(cache->host, cache->is_taken);
    memory_free(cache->host, cache);
}

const ready_chunk *chunk_cache_get(chunk_cache *cache, uint32_t node)
{
    cached_chunk *entry = cache->by_node[node];
    if (entry)
        entry->last_frame = cache->frame;
    else if (cache->wanted_count < MAX_WANTED)
        cache->wanted[cache->wanted_count++] = node;
    return entry ? &entry->ready : NULL;
}

static void take_in(chunk_cache *cache, cached_chunk *entry)
{
    const kerf_chunk *chunk = entry->ready.chunk;
    draw_mesh_set(&entry->ready.mesh, entry->vertices, chunk->vertex_count, chunk->indices,
                  3 * (size_t)chunk->triangle_count);
    entry->ready.picture = draw_texture_make(
        &(draw_image){entry->rgba, chunk->columns, chunk->rows, WRAP_CLAMP, WRAP_CLAMP});
    memory_free(cache->host, entry->vertices);
    memory_free(cache->host, entry->rgba);
    entry->vertices = NULL;
    entry->rgba = NULL;
    entry->last_frame = cache->frame;
    entry->next = cache->resident;
    cache->resident = cache->by_node[chunk->node] = entry;
    cache->bytes += size_of(chunk);
}

/* Called with the lock. Each pass halves the age that is too old. */
static void forget_old(chunk_cache *cache)
{
    for (uint64_t age = cache->frame; cache->bytes > cache->byte_limit && age > 0; age /= 2)
        for (cached_chunk **link = &cache->resident, *entry; (entry = *link);) {
            if (cache->frame - entry->last_frame < age) {
                link = &entry->next;
                continue;
            }
            *link = entry->next;
            cache->bytes -= size_of(entry->ready.chunk);
            cache->by_node[entry->ready.chunk->node] = NULL;
            cache->is_taken[entry->ready.chunk->node] = false;
            discard(cache, entry);
        }
}

kerf_status chunk_cache_turn(chunk_cache *cache, bool wait, bool *lacked, kerf_error *error)
{
    monitor_lock(&cache->monitor);
    cache->queue_next = cache->queue_count = 0;
    for (uint32_t i = 0; i < cache->wanted_count; i++)
        if (!cache->is_taken[cache->wanted[i]])
            cache->queue[cache->queue_count++] = cache->wanted[i];
    monitor_wake_all(&cache->monitor);
    while ((wait || cache->loader_count == 0) && cache->queue_next < cache->queue_count)
        load_next(cache);
    while (wait && cache->busy_count)
        monitor_wait(&cache->monitor);
    cached_chunk *prepared = cache->prepared;
    cache->prepared = NULL;
    forget_old(cache);
    kerf_status status = cache->failure.status;
    if (status != KERF_OK)
        error_set(error, status, "%s", cache->failure.message);
    monitor_unlock(&cache->monitor);

    for (cached_chunk *next; prepared; prepared = next) {
        next = prepared->next;
        take_in(cache, prepared);
    }
    *lacked = cache->wanted_count > 0;
    cache->wanted_count = 0;
    cache->frame++;
    return status;
}
