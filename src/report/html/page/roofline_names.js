// The words on the roofline itself.

// The first ceiling is named above its line and the second below, since they may lie close together.
function nameCeilings({ ctx: context, scales, chartArea }, gpu, ceilings) {
  const margin = 6;
  const place = ({ x, y }) => [scales.x.getPixelForValue(x), scales.y.getPixelForValue(y)];
  context.save();
  Object.assign(context, { font: `12px ${themeValue("sans")}`, fillStyle: themeValue("muted"), textAlign: "right" });
  Object.assign(context, { strokeStyle: themeValue("card"), lineWidth: margin, lineJoin: "round" });
  ceilings.forEach(({ label, data }, index) => {
    context.textBaseline = index === 0 ? "bottom" : "top";
    const height = place(data.at(-1))[1] + (index === 0 ? -margin : margin);
    context.strokeText(label, chartArea.right - margin, height);
    context.fillText(label, chartArea.right - margin, height);
  });
  const [[left, low], [right, high]] = ceilings[0].data.map(place);
  Object.assign(context, { textAlign: "left", textBaseline: "bottom" });
  context.translate(left, low);
  context.rotate(Math.atan2(high - low, right - left));
  context.fillText(`DRAM ${formatRate(gpu.bandwidth)}`, 3 * margin, -margin);
  context.restore();
}

// Writes each name beside its point, on a side where it covers no earlier name.
function namePoints({ ctx: context, scales, chartArea }, points) {
  const [offset, lineHeight] = [11, 13];
  const taken = [];
  Object.assign(context, { font: `11px ${themeValue("mono")}`, fillStyle: themeValue("text"), textBaseline: "middle" });
  for (const { kernel, intensity, rate } of points) {
    const x = scales.x.getPixelForValue(Math.min(intensity, scales.x.max));
    const y = scales.y.getPixelForValue(rate);
    const text = fittedText(context, kernel.short_name, chartArea.width / 3);
    const { width } = context.measureText(text);
    const isFree = (left) =>
      left > chartArea.left &&
      left + width < chartArea.right &&
      taken.every((box) => Math.abs(box.y - y) > lineHeight || box.left > left + width || box.right < left);
    const left = [x + offset, x - offset - width].find(isFree);
    if (left === undefined) continue;
    taken.push({ left, right: left + width, y });
    context.fillText(text, left, y);
  }
}
