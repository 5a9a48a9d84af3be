/* The files of viewer/, which the build turns into C. */
#ifndef KERF_TILES_VIEWER_H
#define KERF_TILES_VIEWER_H

extern const char VIEWER_PAGE[], VIEWER_SCRIPT[];

#endif
