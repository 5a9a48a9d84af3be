/* Choosing a palette: boxes of colours are cut where they vary most (after Heckbert, 1982), and
 * then each colour moves to the nearest box's mean a few times (Lloyd, 1982). */
#include "import/fit.h"

enum { BIN_COUNT = 1 << 15, REFINEMENTS = 4 };

/* One of the console's opaque colours that the image has. */
typedef struct shade {
    uint8_t levels[3], box; /* Levels run from 0 to 31. */
    uint32_t pixels;
} shade;

typedef struct box {
    double pixels, sums[3], squares[3];
} box;

static uint32_t bin_of(const uint8_t *pixel)
{
    uint32_t bin = 0;
    for (int i = 0; i < 3; i++)
        bin = bin << 5 | (pixel[i] * 31u + 127) / 255;
    return bin;
}

static void measure(const shade *shades, size_t count, box *boxes)
{
    memset(boxes, 0, 256 * sizeof *boxes);
    for (const shade *at = shades; at < shades + count; at++) {
        boxes[at->box].pixels += at->pixels;
        for (int i = 0; i < 3; i++) {
            boxes[at->box].sums[i] += (double)at->pixels * at->levels[i];
            boxes[at->box].squares[i] += (double)at->pixels * at->levels[i] * at->levels[i];
        }
    }
}

/* False once every box holds a single colour. */
static bool cut_widest(shade *shades, size_t count, const box *boxes, uint32_t box_count)
{
    uint32_t widest = 0, axis = 0;
    double most = 0;
    for (uint32_t i = 0; i < box_count * 3; i++) {
        const box *at = &boxes[i / 3];
        double spread = at->squares[i % 3] - at->sums[i % 3] / at->pixels * at->sums[i % 3];
        if (spread > most) {
            most = spread;
            widest = i / 3;
            axis = i % 3;
        }
    }
    if (most < 0.25) /* Two pixels a level apart give a half. */
        return false;
    double mean = boxes[widest].sums[axis] / boxes[widest].pixels;
    for (shade *at = shades; at < shades + count; at++)
        if (at->box == widest && at->levels[axis] > mean)
            at->box = (uint8_t)box_count;
    return true;
}

static void take_means(const box *boxes, uint32_t box_count, uint8_t levels[][3])
{
    for (uint32_t i = 0; i < box_count; i++)
        for (int k = 0; k < 3 && boxes[i].pixels > 0; k++)
            levels[i][k] =
                (uint8_t)(int)((2 * boxes[i].sums[k] + boxes[i].pixels) / (2 * boxes[i].pixels));
}

static void move_to_nearest(shade *shades, size_t count, uint8_t levels[][3], uint32_t box_count)
{
    for (shade *at = shades; at < shades + count; at++) {
        int least = INT32_MAX;
        for (uint32_t i = 0; i < box_count; i++) {
            int distance = 0;
            for (int k = 0; k < 3; k++)
                distance += (at->levels[k] - levels[i][k]) * (at->levels[k] - levels[i][k]);
            if (distance < least) {
                least = distance;
                at->box = (uint8_t)i;
            }
        }
    }
}

static void choose_colors(shade *shades, size_t count, uint32_t limit, palette *result)
{
    box boxes[256];
    uint8_t levels[256][3] = {{0}};
    result->count = count > 0;
    measure(shades, count, boxes);
    while (result->count < limit && cut_widest(shades, count, boxes, result->count)) {
        result->count++;
        measure(shades, count, boxes);
    }
    for (int round = 0; round < REFINEMENTS; round++) {
        take_means(boxes, result->count, levels);
        move_to_nearest(shades, count, levels, result->count);
        measure(shades, count, boxes);
    }
    for (uint32_t i = 0; i < result->count; i++) {
        for (int k = 0; k < 3; k++)
            result->colors[i][k] = (uint8_t)(levels[i][k] << 3 | levels[i][k] >> 2);
        result->colors[i][3] = 255;
    }
}

bool quantize(const kerf_host *host, const image *picture, uint32_t limit, palette *result,
              uint8_t *indices)
{
    uint32_t *bins = memory_zeroed(host, BIN_COUNT, sizeof *bins + sizeof(shade));
    if (!bins)
        return false;
    shade *shades = (shade *)(bins + BIN_COUNT);
    size_t count = 0, pixel_count = image_size(picture) / 4;
    bool any_clear = false;
    for (const uint8_t *at = picture->pixels; at < picture->pixels + 4 * pixel_count; at += 4) {
        any_clear |= at[3] < 128;
        bins[bin_of(at)] += at[3] >= 128;
    }
    for (uint32_t bin = 0; bin < BIN_COUNT; bin++) {
        if (bins[bin] > 0) {
            shades[count] = (shade){{(uint8_t)(bin >> 10), bin >> 5 & 31, bin & 31}, 0, bins[bin]};
            bins[bin] = (uint32_t)count++;
        }
    }
    choose_colors(shades, count, limit - any_clear, result);
    for (size_t i = 0; i < pixel_count; i++) {
        const uint8_t *at = picture->pixels + 4 * i;
        indices[i] = at[3] < 128 ? (uint8_t)result->count : shades[bins[bin_of(at)]].box;
    }
    if (any_clear)
        memset(result->colors[result->count++], 0, 4);
    memory_free(host, bins);
    return true;
}
