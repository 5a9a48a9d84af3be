/* bench-terrain-grid SOURCE SIDE OUT.tif: a square grid of any size with the roughness of real
 * ground, made by mirroring SOURCE to and fro. */
#include <gdal.h>
#include <stdio.h>
#include <stdlib.h>

static int mirrored(int at, int size)
{
    at %= 2 * (size - 1);
    return at < size ? at : 2 * (size - 1) - at;
}

static int copy_rows(GDALDatasetH source, GDALDatasetH result, int side)
{
    int width = GDALGetRasterXSize(source), height = GDALGetRasterYSize(source);
    short *row = calloc((size_t)width + side, sizeof *row);
    int failed = !row;
    for (int y = 0; !failed && y < side; y++) {
        failed |= GDALRasterIO(GDALGetRasterBand(source, 1), GF_Read, 0, mirrored(y, height), width,
                               1, row, width, 1, GDT_Int16, 0, 0) != CE_None;
        for (int x = width; x < side; x++)
            row[x] = row[mirrored(x, width)];
        failed |= GDALRasterIO(GDALGetRasterBand(result, 1), GF_Write, 0, y, side, 1, row, side, 1,
                               GDT_Int16, 0, 0) != CE_None;
    }
    free(row);
    return failed;
}

int main(int count, char **words)
{
    GDALAllRegister();
    GDALSetCacheMax(64 << 20);
    GDALDatasetH source = count == 4 ? GDALOpen(words[1], GA_ReadOnly) : NULL;
    int side = source ? (int)strtol(words[2], NULL, 10) : 0;
    char *options[] = {"TILED=YES", NULL};
    GDALDatasetH result = source ? GDALCreate(GDALGetDriverByName("GTiff"), words[3], side, side, 1,
                                              GDT_Int16, options)
                                 : NULL;
    if (!result) {
        fputs("usage: bench-terrain-grid SOURCE SIDE OUT.tif\n", stderr);
        return 1;
    }
    double place[6];
    GDALGetGeoTransform(source, place);
    GDALSetGeoTransform(result, place);
    GDALSetSpatialRef(result, GDALGetSpatialRef(source));
    int failed = copy_rows(source, result, side);
    GDALClose(result);
    GDALClose(source);
    return failed;
}
