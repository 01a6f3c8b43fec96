// Keeps the numbers in the cells large enough to read. Those that then do not fit are left out.

const LEAST_PX = 10;
const GAP_PX = 2;
const LINE_SHARE = 0.8; // digits are lower than their font's size
const ruler = document.createElement("canvas").getContext("2d");

const isInCell = ({ style }) => style.kind === "labels" && style.cells > 0;

function enlarged(layer, cellPx) {
  if (layer.style.cells * cellPx >= LEAST_PX) return layer;
  return { ...layer, style: { ...layer.style, px: LEAST_PX }, texts: layer.texts.map((text) => text.replaceAll(" ", "")) };
}

// Is each text narrower than a cell, and clear of the one above it?
function fit(layers, cellPx, scale) {
  const boxes = layers.flatMap(({ style, data, texts }) => {
    const size = Math.max(style.px, style.cells * cellPx);
    ruler.font = `${style.is_bold ? 700 : 400} ${size}px system-ui, sans-serif`;
    return data.map(([x, y], i) => ({ x: Math.round(x * scale), y: y * scale, size, width: ruler.measureText(texts[i]).width }));
  }).sort((a, b) => a.x - b.x || a.y - b.y);
  const touch = (a, b) => b?.x === a.x && b.y - a.y < (LINE_SHARE * (a.size + b.size)) / 2;
  return boxes.every((box, i) => box.width + GAP_PX <= cellPx && !touch(box, boxes[i + 1]));
}

// `scale` is in pixels a metre. Gives the layers to draw, and whether any numbers were left out.
export function legible(layers, cellPx, scale) {
  const given = layers.filter(isInCell);
  const all = given.map((layer) => enlarged(layer, cellPx));
  if (all.every((layer, i) => layer === given[i])) return { layers, isCut: false };
  const kept = [all, all.filter(({ style }) => style.is_bold), []].find((some) => fit(some, cellPx, scale));
  return { layers: [...layers.filter((layer) => !isInCell(layer)), ...kept], isCut: kept.length < all.length };
}
