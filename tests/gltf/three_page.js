// Drawing a .glb with three.js in Chromium. The page is served from memory, with no socket.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser, openPage } from '../support/browser.js';
import { root } from '../support/command.js';

const ORIGIN = 'http://kerf.test';
const PAGE = `<script type="importmap">{"imports": {"three": "/build/three.module.js"}}</script>`;

async function drawInPage({ width, height, seconds, ambient, view }) {
  const THREE = await import('three');
  const { GLTFLoader } = await import('/examples/jsm/loaders/GLTFLoader.js');
  const gltf = await new GLTFLoader().loadAsync('/model.glb');
  const mixer = new THREE.AnimationMixer(gltf.scene);
  for (const clip of gltf.animations) mixer.clipAction(clip).play();
  mixer.setTime(seconds);
  const grey = new THREE.Color().setRGB(ambient, ambient, ambient, THREE.SRGBColorSpace);
  gltf.scene.add(new THREE.AmbientLight(grey, Math.PI));
  const camera = view ? new THREE.PerspectiveCamera(view.fovy, 1, 0.1, 100) : gltf.cameras[0];
  if (view) {
    camera.position.set(...view.eye);
    camera.lookAt(...view.at);
  }
  camera.aspect = width / height;
  camera.updateProjectionMatrix();
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(width, height);
  renderer.setClearColor(0xff00ff);
  renderer.render(gltf.scene, camera);
  const png = renderer.domElement.toDataURL().split(',')[1];
  renderer.dispose();
  return png;
}

async function pixelsInPage(png) {
  const image = new Image();
  image.src = `data:image/png;base64,${png}`;
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  return { width: image.width, height: image.height, rgba: Array.from(data) };
}

export async function openThree() {
  const browser = await launchBrowser(['--use-angle=swiftshader', '--enable-unsafe-swiftshader']);
  const { page, problems } = await openPage(browser);
  let model;
  await page.route(`${ORIGIN}/**`, (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: PAGE });
    const path = pathname === '/model.glb' ? model : join(root, 'node_modules/three', pathname);
    return route.fulfill({ path });
  });
  await page.goto(ORIGIN);
  return {
    problems,
    /** Gives a PNG with magenta behind. Without `view`, the file's first camera is used. */
    async draw(path, options) {
      model = path;
      const settings = { width: 320, height: 200, seconds: 0, ambient: 0, ...options };
      return Buffer.from(await page.evaluate(drawInPage, settings), 'base64');
    },
    /** Decodes a PNG, given as bytes or as a path. */
    pixels(png) {
      const bytes = typeof png === 'string' ? readFileSync(png) : png;
      return page.evaluate(pixelsInPage, bytes.toString('base64'));
    },
    close: () => browser.close(),
  };
}
