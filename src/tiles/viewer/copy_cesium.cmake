# Copies what a page needs of the npm package PACKAGE into TO, if it is there and has changed.
if(EXISTS ${PACKAGE}/Build/Cesium/Cesium.js)
    file(COPY ${PACKAGE}/Build/Cesium/ ${PACKAGE}/LICENSE.md DESTINATION ${TO}
        PATTERN index.js EXCLUDE PATTERN index.cjs EXCLUDE)
endif()
