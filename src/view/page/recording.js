const sound = decodeInt16(data.sound);
const flow = decodeInt16(data.flow);
const pitch = decodeInt16(data.pitchTenths);
const formants = data.formants.map(decodeInt16);
const sds = data.sds.map(decodeInt16);
const recordingRange = [data.start, data.start + sound.length / SAMPLE_RATE];
const canvas = getElement("plot");
const LEFT_MARGIN = 46;
const TIER_HEIGHT = 30;
const TIERS_TOP = 590;
const tiers = data.tiers.slice(0, 40);
let visibleRange = recordingRange;
let axis = null;

const getFrameIndex = (time) => Math.round((time - data.firstFrame) * 100);

// Returns [time, ...getValues(frame index)] for the visible frames, decimated to at most 3000.
function getVisiblePoints(getValues) {
  const last = Math.min(getFrameIndex(visibleRange[1]) + 1, pitch.length - 1);
  const first = Math.max(getFrameIndex(visibleRange[0]) - 1, 0);
  const points = [];
  for (let n = first; n <= last; n += Math.ceil((last - first + 1) / 3000)) {
    points.push([data.firstFrame + n / 100, ...getValues(n)]);
  }
  return points;
}

function drawWaveform(panel, samples, sampleRate, colour) {
  const [first, last] = visibleRange.map((time) => Math.round((time - data.start) * sampleRate));
  const stride = Math.max(Math.floor((last - first) / panel.width), 1);
  const points = [];
  for (let n = first; n < Math.min(last + 1, samples.length); n += stride) {
    let min = samples[n];
    let max = min;
    for (const value of samples.subarray(n, n + stride)) {
      if (value < min) min = value;
      if (value > max) max = value;
    }
    points.push([n, min], [n, max]);
  }
  const peak =
    1.05 * points.reduce((maxMagnitude, point) => Math.max(maxMagnitude, Math.abs(point[1])), 30);
  panel.drawClipped((context) => {
    context.strokeStyle = colour;
    context.beginPath();
    for (const [n, value] of points)
      context.lineTo(panel.toPixelX(data.start + n / sampleRate), panel.toPixelY(value / peak));
    context.stroke();
  });
}

function drawTier(panel, tier) {
  panel.drawClipped((context) => {
    context.strokeStyle = "#999";
    for (const [start, end, text] of tier.labels) {
      if (end < visibleRange[0] || start > visibleRange[1]) continue;
      const [from, to] = [Math.max(start, visibleRange[0]), Math.min(end, visibleRange[1])].map(
        (time) => panel.toPixelX(time),
      );
      context.strokeRect(from, panel.top, to - from, panel.height);
      if (start === end) {
        panel.drawText(text, from + 3, panel.top + 20, "left", "#000");
      } else if (context.measureText(text).width < to - from + 4) {
        panel.drawText(text, (from + to) / 2, panel.top + 20, "center", "#000");
      }
    }
  });
  panel.context.font = "9px system-ui, sans-serif";
  panel.drawText(tier.name, panel.left + 3, panel.top + 7, "left", "#777");
  panel.context.font = "12px system-ui, sans-serif";
}

function drawPage() {
  const bottom = TIERS_TOP + TIER_HEIGHT * tiers.length;
  const [context, width] = resetCanvas(canvas, bottom + 22);
  const createPanel = (top, height, range) =>
    new Panel(context, LEFT_MARGIN, top, width - LEFT_MARGIN - 16, height, visibleRange, range);

  const waveformPanel = createPanel(1, 59, [-1, 1]);
  drawWaveform(waveformPanel, sound, SAMPLE_RATE, "#444");
  waveformPanel.drawFrame("Sound");

  const spectrogramPanel = createPanel(60, 350, [0, MAX_FREQUENCY_HZ]);
  spectrogramPanel.drawSpectrogram(sound, data.start);
  formants.forEach((track, k) =>
    spectrogramPanel.drawTrack(
      getVisiblePoints((n) => [track[n], sds[k][n]]),
      COLOURS[k],
    ),
  );
  spectrogramPanel.drawFrame("F1 to F4 (Hz)", { yTicks: 6 });

  const pitches = getVisiblePoints((n) => [pitch[n] / 10]);
  const voiced = pitches.map((point) => point[1]).filter(Boolean);
  const pitchPanel = createPanel(
    410,
    100,
    voiced.length ? [0.9 * Math.min(...voiced), 1.15 * Math.max(...voiced)] : [50, 300],
  );
  pitchPanel.drawTrack(pitches, COLOURS[0]);
  pitchPanel.drawFrame("Pitch (Hz)", { yTicks: 4 });

  const flowPanel = createPanel(510, 80, [-1, 1]);
  drawWaveform(flowPanel, flow, SAMPLE_RATE / 2, COLOURS[2]);
  flowPanel.drawFrame("Glottal flow");

  tiers.forEach((tier, k) =>
    drawTier(createPanel(TIERS_TOP + TIER_HEIGHT * k, TIER_HEIGHT, [0, 1]), tier),
  );
  axis = createPanel(1, bottom - 1, [0, 1]);
  axis.drawFrame("", { xTicks: 12 });
}

function setVisibleRange(start, seconds) {
  seconds = Math.min(Math.max(seconds, 0.01), recordingRange[1] - recordingRange[0]);
  start = Math.min(Math.max(start, recordingRange[0]), recordingRange[1] - seconds);
  visibleRange = [start, start + seconds];
  cancelAnimationFrame(setVisibleRange.animationFrame);
  setVisibleRange.animationFrame = requestAnimationFrame(drawPage);
}

const getVisibleSeconds = () => visibleRange[1] - visibleRange[0];
const getEventTime = (event) =>
  visibleRange[0] + ((event.offsetX - LEFT_MARGIN) / axis.width) * getVisibleSeconds();
const zoomView = (factor, centreTime = visibleRange[0] + getVisibleSeconds() / 2) =>
  setVisibleRange(
    centreTime - (centreTime - visibleRange[0]) * factor,
    getVisibleSeconds() * factor,
  );

function togglePlayback() {
  if (player.source) return player.stop();
  const [from, to] = visibleRange;
  const getSampleIndex = (time) => Math.round((time - data.start) * SAMPLE_RATE);
  const getPlayedSeconds = player.play(sound.subarray(getSampleIndex(from), getSampleIndex(to)));
  (function updateCursor() {
    getElement("play").textContent = player.source ? "Stop" : "Play";
    getElement("cursor").hidden = !player.source;
    getElement("cursor").style.left = `${axis.toPixelX(from + getPlayedSeconds())}px`;
    if (player.source) requestAnimationFrame(updateCursor);
  })();
}

function showReadout(time) {
  const n = getFrameIndex(time);
  const values = formants.flatMap((track, k) =>
    track[n] ? `F${k + 1} ${track[n]} ± ${Math.round(1.96 * sds[k][n])}` : [],
  );
  if (pitch[n]) values.unshift(`F0 ${pitch[n] / 10}`);
  getElement("readout").textContent = [`${time.toFixed(3)} s`, ...values].join("  ·  ");
}

let dragStart = null;
canvas.onpointerdown = (event) => {
  dragStart = { x: event.offsetX, time: getEventTime(event) };
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) =>
  dragStart
    ? setVisibleRange(visibleRange[0] + dragStart.time - getEventTime(event), getVisibleSeconds())
    : showReadout(getEventTime(event));
canvas.onpointerup = (event) => {
  const tier = tiers[Math.floor((event.offsetY - TIERS_TOP) / TIER_HEIGHT)];
  const time = getEventTime(event);
  const label = tier?.labels.find(([start, end]) => start <= time && time < end);
  if (label && Math.abs(event.offsetX - dragStart?.x) < 3)
    setVisibleRange(label[0] - 0.05, label[1] - label[0] + 0.1);
  dragStart = null;
};
canvas.onwheel = (event) => {
  event.preventDefault();
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    setVisibleRange(
      visibleRange[0] + (event.deltaX / axis.width) * getVisibleSeconds(),
      getVisibleSeconds(),
    );
  } else {
    zoomView(event.deltaY > 0 ? 1.25 : 0.8, getEventTime(event));
  }
};
onkeydown = (event) => {
  const action = {
    " ": togglePlayback,
    ArrowLeft: () =>
      setVisibleRange(visibleRange[0] - getVisibleSeconds() / 4, getVisibleSeconds()),
    ArrowRight: () =>
      setVisibleRange(visibleRange[0] + getVisibleSeconds() / 4, getVisibleSeconds()),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  document.activeElement.blur();
  action();
};
getElement("play").onclick = togglePlayback;
getElement("in").onclick = () => zoomView(0.5);
getElement("out").onclick = () => zoomView(2);
getElement("all").onclick = () => setVisibleRange(recordingRange[0], Infinity);
onresize = drawPage;
visibleRange = [recordingRange[0], Math.min(recordingRange[1], recordingRange[0] + 5)];
drawPage();
