// Turns a sheet into a PNG file that states its resolution, so that other programs place it at the right size.

import { MM_PER_INCH, svgFile } from "./sheet.mjs";

const END_OF_HEADER = 33; // the signature and the IHDR chunk, which always come first

export const pixelsOf = ({ width, height }, dpi) => [width, height].map((mm) => Math.round((mm / MM_PER_INCH) * dpi));

export async function pngOf(sheet, dpi) {
  const [width, height] = pixelsOf(sheet, dpi);
  // Some browsers rasterise an SVG at its own size and then stretch it, so it is given the size in pixels.
  const svg = sheet.svg.replace(/width="[^"]+" height="[^"]+"/, `width="${width}" height="${height}"`);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svgFile({ svg })) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.fillStyle = "white";
    pen.fillRect(0, 0, width, height);
    pen.drawImage(image, 0, 0, width, height);
  }
  URL.revokeObjectURL(image.src);
  const png = pen && (await new Promise((resolve) => canvas.toBlob(resolve)));
  if (!png) throw new Error(`This browser can't make ${width} × ${height} pixels. Choose fewer dpi, or save as SVG.`);
  return withResolution(await png.arrayBuffer(), dpi);
}

/** Adds a pHYs chunk, in place of any that the browser wrote. See section 11.3.4.3 of https://www.w3.org/TR/png-3/. */
function withResolution(png, dpi) {
  const chunk = new DataView(new ArrayBuffer(21));
  const bytes = new Uint8Array(chunk.buffer);
  chunk.setUint32(0, 9);
  bytes.set(new TextEncoder().encode("pHYs"), 4);
  for (const at of [8, 12]) chunk.setUint32(at, Math.round((1000 * dpi) / MM_PER_INCH));
  chunk.setUint8(16, 1); // pixels per metre
  chunk.setUint32(17, crc32(bytes.subarray(4, 17)));

  const pieces = [png.slice(0, END_OF_HEADER), bytes];
  for (let start = END_OF_HEADER, end; start < png.byteLength; start = end) {
    end = start + 12 + new DataView(png).getUint32(start);
    if (new TextDecoder().decode(png.slice(start + 4, start + 8)) !== "pHYs") pieces.push(png.slice(start, end));
  }
  return new Blob(pieces, { type: "image/png" });
}

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
