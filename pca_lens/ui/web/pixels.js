// Shared by the player, the mixer and the decoder: payload decoding, component arithmetic and canvas rendering.

// Decodes a uint32 header length, a JSON header, and the float32 arrays that `header.arrays` lists.
// The payloads in an array are merged.
function decodePayload(bytes) {
  if (Array.isArray(bytes)) return Object.assign({}, ...bytes.map(decodePayload));
  const buffer = bytes.slice().buffer;
  let offset = 4 + new DataView(buffer).getUint32(0, true);
  const data = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, offset - 4)));
  for (const [name, length] of Object.entries(data.arrays)) {
    data[name] = new Float32Array(buffer, offset, length);
    offset += 4 * length;
  }
  return data;
}

// Adds `coefficient` times one row of `components` (k, length) to `values`, from index `start`.
function addComponent(values, start, components, componentIndex, length, coefficient) {
  const offset = componentIndex * length;
  for (let index = 0; index < length; index++) values[start + index] += coefficient * components[offset + index];
}

// Returns, for each pixel of the image, the index of its first channel in the flattened table.
function computePixelIndices({ height, width, tile, byColumns }) {
  const indices = new Uint32Array(height * width);
  const tilesPerRow = Math.ceil(width / tile.width);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const row = Math.floor(y / tile.height) * tilesPerRow + Math.floor(x / tile.width);
      const [tileY, tileX] = [y % tile.height, x % tile.width];
      const indexInTile = byColumns ? tileX * tile.height + tileY : tileY * tile.width + tileX;
      indices[y * width + x] = (row * tile.height * tile.width + indexInTile) * tile.channels;
    }
  }
  return indices;
}

// Returns functions that draw values on `canvas`, given `indices` from computePixelIndices.
function createRenderer(canvas, image, indices) {
  const { height, width, black, white, diverging, tile } = image;
  Object.assign(canvas, { width, height });
  canvas.classList.toggle("lens-smooth", width > 200);
  const context = canvas.getContext("2d");
  const imageData = context.createImageData(width, height);
  const pixels = imageData.data.fill(255);
  const scale = 255 / (white - black || 1);
  const channelStep = tile.channels > 1 ? 1 : 0;
  const colourTable = Uint8Array.from(diverging.flat());
  return {
    drawValues(values) {
      for (let pixel = 0; pixel < indices.length; pixel++) {
        const index = indices[pixel];
        pixels[4 * pixel] = (values[index] - black) * scale;
        pixels[4 * pixel + 1] = (values[index + channelStep] - black) * scale;
        pixels[4 * pixel + 2] = (values[index + 2 * channelStep] - black) * scale;
      }
      context.putImageData(imageData, 0, 0);
    },
    // The colour scale spans ± half the range from black to white, independent of k.
    drawDifference(first, second) {
      const gain = Math.abs(scale) / 3;
      for (let pixel = 0; pixel < indices.length; pixel++) {
        const [a, b, c] = [indices[pixel], indices[pixel] + channelStep, indices[pixel] + 2 * channelStep];
        const residual = first[a] - second[a] + first[b] - second[b] + first[c] - second[c];
        const colourOffset = 3 * Math.min(254, Math.max(0, (127.5 + residual * gain) | 0));
        pixels[4 * pixel] = colourTable[colourOffset];
        pixels[4 * pixel + 1] = colourTable[colourOffset + 1];
        pixels[4 * pixel + 2] = colourTable[colourOffset + 2];
      }
      context.putImageData(imageData, 0, 0);
    },
  };
}
