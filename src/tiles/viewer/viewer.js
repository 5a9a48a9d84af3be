// The page of `kerf terrain serve`: the folder's tiles on a CesiumJS globe. It asks nothing of any
// other server. The globe is `window.viewer`, for the browser's console.

/** @typedef {import('cesium').CesiumWidget} Widget */
/** @typedef {import('cesium').Rectangle} Rectangle */
/** @typedef {{startX: number, startY: number, endX: number, endY: number}} TileRange */
/**
 * @typedef {object} Terrain
 * @property {string} title
 * @property {Rectangle} area
 * @property {number} height Of the ground in its middle, roughly.
 * @property {(on: boolean) => void} showWireframe
 * @property {(on: boolean) => void} showBorders
 */

/** @type {typeof import('cesium')} */
const Cesium = /** @type {any} */ (window).Cesium;

/** @type {[number, string][]} Metres and colours. */
const TINTS = [
  [-8000, '#16305c'],
  [-200, '#4f86b5'],
  [-1, '#86b3cf'],
  [1, '#6f9a63'],
  [600, '#9db271'],
  [1200, '#cdbf8c'],
  [2200, '#b49a80'],
  [4500, '#ffffff'],
];

/** GLSL for `vec3 tint(float height)`. */
const TINT_SOURCE = `vec3 tint(float height) {
  vec3 color = vec3(0.0);
  ${TINTS.map(([height, css], i) => {
    const { red, green, blue } = Cesium?.Color.fromCssColorString(css) ?? {};
    const part = i ? `smoothstep(float(${TINTS[i - 1][0]}), float(${height}), height)` : '1.0';
    return `color = mix(color, vec3(${red}, ${green}, ${blue}), ${part});`;
  }).join('\n')}
  return color;
}`;

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} name */
async function fetchJson(name) {
  const response = await fetch(name);
  return response.ok ? response.json() : undefined;
}

/**
 * The box around the deepest tiles, going whichever way round the globe is shorter.
 * @param {TileRange[][]} available
 */
function areaOfDeepest(available) {
  const side = 180 / 2 ** (available.length - 1);
  const boxes = available[available.length - 1].map((range) =>
    Cesium.Rectangle.fromDegrees(
      range.startX * side - 180,
      range.startY * side - 90,
      (range.endX + 1) * side - 180,
      (range.endY + 1) * side - 90,
    ),
  );
  return boxes.reduce((all, box) => Cesium.Rectangle.union(all, box));
}

/**
 * @param {Widget} viewer
 * @param {{available: TileRange[][]}} layer
 * @returns {Promise<Terrain>}
 */
async function showQuantizedMesh(viewer, layer) {
  const { globe } = viewer.scene;
  const provider = await Cesium.CesiumTerrainProvider.fromUrl('.', {
    requestVertexNormals: true,
    ellipsoid: globe.ellipsoid,
  });
  viewer.terrainProvider = provider;
  Object.assign(globe, { enableLighting: true, showGroundAtmosphere: false });
  Object.assign(globe, { lambertDiffuseMultiplier: 0.95, vertexShadowDarkness: 0.25 });
  const source = `${TINT_SOURCE}
    czm_material czm_getMaterial(czm_materialInput materialInput) {
      czm_material material = czm_getDefaultMaterial(materialInput);
      material.diffuse = tint(materialInput.height);
      return material;
    }`;
  globe.material = new Cesium.Material({ fabric: { source } });
  const borders = viewer.imageryLayers.addImageryProvider(
    new Cesium.TileCoordinatesImageryProvider({ tilingScheme: provider.tilingScheme }),
  );
  const tinted = globe.material;
  globe.baseColor = Cesium.Color.DARKOLIVEGREEN;
  borders.show = false;
  const area = areaOfDeepest(layer.available);
  const [middle] = await Cesium.sampleTerrainMostDetailed(provider, [
    Cesium.Rectangle.center(area),
  ]);
  return {
    title: `quantized-mesh, zoom 0 to ${layer.available.length - 1}`,
    area,
    height: middle.height ?? 0,
    showWireframe(on) {
      /** @type {any} */ (globe)._surface.tileProvider._debug.wireframe = on;
    },
    showBorders(on) {
      borders.show = on;
      globe.material = on ? undefined : tinted;
    },
  };
}

/**
 * @param {Widget} viewer
 * @param {number[]} region
 * @returns {Promise<Terrain>}
 */
async function show3dTiles(viewer, region) {
  const tileset = await Cesium.Cesium3DTileset.fromUrl('tileset.json', {
    maximumScreenSpaceError: 2, // As for terrain; the usual 16 is meant for buildings.
    enableDebugWireframe: true,
  });
  tileset.customShader = new Cesium.CustomShader({
    lightingModel: Cesium.LightingModel.UNLIT,
    fragmentShaderText: `${TINT_SOURCE}
      void fragmentMain(FragmentInput fsInput, inout czm_modelMaterial material) {
        vec3 place = fsInput.attributes.positionWC;
        float height = length(place) * (1.0 - 1.0 / length(place * czm_ellipsoidInverseRadii));
        float light = max(dot(fsInput.attributes.normalEC, czm_lightDirectionEC), 0.0);
        material.diffuse = czm_srgbToLinear(tint(height) * min(0.25 + 0.95 * light, 1.0));
      }`,
  });
  viewer.scene.globe.show = false;
  viewer.scene.primitives.add(tileset);
  return {
    title: '3D Tiles',
    area: new Cesium.Rectangle(...region.slice(0, 4)),
    height: region[5] / 2,
    showWireframe: (on) => (tileset.debugWireframe = on),
    showBorders: (on) => (tileset.debugShowBoundingVolume = on),
  };
}

/**
 * @param {Widget} viewer
 * @param {Terrain} terrain
 */
function lookAtAll({ camera, ellipsoid }, { area, height }) {
  if (area.width > 1) return camera.setView({ destination: area });
  const middle = Cesium.Rectangle.center(area);
  const size =
    ellipsoid.maximumRadius * Math.max(area.height, area.width * Math.cos(middle.latitude));
  middle.height = height;
  const view = new Cesium.HeadingPitchRange(0, -0.6, 1.6 * size);
  camera.lookAt(ellipsoid.cartographicToCartesian(middle), view);
  camera.lookAtTransform(Cesium.Matrix4.IDENTITY);
}

/**
 * Keeps the light low in the north-west of wherever the camera is, as on a relief map.
 * @param {Widget} viewer
 */
function lightFromNorthWest({ scene, camera, ellipsoid }) {
  const light = new Cesium.DirectionalLight({ direction: Cesium.Cartesian3.UNIT_X });
  const local = new Cesium.Cartesian3(0.55, -0.45, -0.7);
  scene.light = light;
  scene.preRender.addEventListener(() => {
    const frame = Cesium.Transforms.eastNorthUpToFixedFrame(camera.positionWC, ellipsoid);
    light.direction = Cesium.Matrix4.multiplyByPointAsVector(frame, local, new Cesium.Cartesian3());
  });
}

async function start() {
  if (!Cesium) throw new Error("CesiumJS is not installed with kerf: run 'make packages all'.");
  const job = await fetchJson('kerf-job.json');
  const layer = job?.format === '3d-tiles' ? undefined : await fetchJson('layer.json');
  const tileset = layer ? undefined : await fetchJson('tileset.json');
  if (!layer && !tileset) throw new Error('The tiles are not finished yet.');
  if (layer?.radii) Cesium.Ellipsoid.default = new Cesium.Ellipsoid(...layer.radii);
  const viewer = new Cesium.CesiumWidget('globe', {
    baseLayer: false,
    skyBox: false,
    requestRenderMode: true,
    maximumRenderTimeChange: Infinity,
  });
  lightFromNorthWest(viewer);
  const terrain = layer
    ? await showQuantizedMesh(viewer, layer)
    : await show3dTiles(viewer, tileset.root.boundingVolume.region);
  lookAtAll(viewer, terrain);
  element('status').textContent = terrain.title;
  element('home').onclick = () => lookAtAll(viewer, terrain);
  element('panel').onchange = () => {
    terrain.showWireframe(element('wireframe').checked);
    terrain.showBorders(element('borders').checked);
    viewer.scene.requestRender();
  };
  Object.assign(window, { viewer });
}

start().catch((error) => (element('status').textContent = `error: ${error.message}`));

export {};
