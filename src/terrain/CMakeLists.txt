kerf_needs(MODULES gdal)
kerf_part(terrain
    SOURCES
        dem.c dem_blocks.c dem_bounds.c dem_crs.c dem_file.c dem_file_read.c dem_fill.c dem_layers.c
        dem_mesh.c dem_plane.c dem_reader.c dem_unit.c dem_voids.c gdal_state.c key_map.c
        mesher.c mesher_line.c mesher_scan.c mesher_thin.c solid.c triangulation.c
        build.c gauge.c node_builder.c node_measure.c ordered_writer.c plan.c
        chunk_read.c chunk_write.c store.c surface.c tree.c
        height.c selection.c selection_mesh.c sight.c stitch.c trace.c
    USES kerf_geom PkgConfig::gdal ZLIB::ZLIB)
