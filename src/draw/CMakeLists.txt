kerf_needs(MODULES epoxy sdl2 spng)
kerf_part(draw SOURCES canvas.c canvas_image.c canvas_window.c mixer.c painter.c resources.c
    USES kerf_geom PkgConfig::epoxy PkgConfig::sdl2 PkgConfig::spng)
