"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const getElement = (id) => document.getElementById(id);
const SAMPLE_RATE = 16000;
const MAX_FREQUENCY_HZ = 6000;
// These stay distinct to colour-blind readers.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];

document.title = getElement("title").textContent = data.title;

function decodeInt16(base64) {
  const text = atob(base64);
  const values = new Int16Array(text.length / 2);
  for (let n = 0; n < values.length; n++) {
    values[n] = text.charCodeAt(2 * n) | (text.charCodeAt(2 * n + 1) << 8);
  }
  return values;
}

// Clears `canvas` at the device's pixel ratio. Returns its 2D context and its width in CSS pixels.
function resetCanvas(canvas, height) {
  canvas.style.height = `${height}px`;
  const width = canvas.clientWidth;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "12px system-ui, sans-serif";
  context.textBaseline = "middle";
  return [context, width];
}

// A rectangle of a canvas that maps `xRange` and `yRange` to pixels.
class Panel {
  constructor(context, left, top, width, height, xRange, yRange) {
    Object.assign(this, { context, left, top, width, height, xRange, yRange });
  }

  toPixelX(value) {
    return this.left + ((value - this.xRange[0]) / (this.xRange[1] - this.xRange[0])) * this.width;
  }

  toPixelY(value) {
    return this.top + ((this.yRange[1] - value) / (this.yRange[1] - this.yRange[0])) * this.height;
  }

  drawText(text, x, y, align = "center", colour = "#444") {
    this.context.textAlign = align;
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y);
  }

  static computeTicks([a, b], maxCount) {
    const minStep = Math.abs(b - a) / maxCount;
    const power = 10 ** Math.floor(Math.log10(minStep));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= minStep);
    const values = [];
    for (let n = Math.ceil(Math.min(a, b) / step); n * step <= Math.max(a, b); n++) {
      values.push(Number((n * step).toPrecision(12)));
    }
    return values;
  }

  drawFrame(title, { xTicks = 0, yTicks = 0 } = {}) {
    this.context.strokeStyle = "#bbb";
    this.context.lineWidth = 1;
    this.context.strokeRect(this.left, this.top, this.width, this.height);
    for (const value of xTicks ? Panel.computeTicks(this.xRange, xTicks) : []) {
      this.drawText(value, this.toPixelX(value), this.top + this.height + 12);
    }
    for (const value of yTicks ? Panel.computeTicks(this.yRange, yTicks) : []) {
      const y = Math.min(Math.max(this.toPixelY(value), this.top + 5), this.top + this.height - 5);
      this.drawText(value, this.left - 5, y, "right");
    }
    this.drawText(title, this.left + 5, this.top + 10, "left", "#222");
  }

  drawClipped(draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(this.left, this.top, this.width, this.height);
    this.context.clip();
    draw(this.context);
    this.context.restore();
  }

  // Draws `points`, each [x, y, sd], as a line with its 95% interval. A missing y breaks the line.
  drawTrack(points, colour) {
    const segments = [[]];
    for (const point of points) point[1] ? segments.at(-1).push(point) : segments.push([]);
    this.drawClipped((context) => {
      context.fillStyle = context.strokeStyle = colour;
      context.lineWidth = 2;
      context.lineCap = context.lineJoin = "round";
      for (const segment of segments.filter((candidate) => candidate.length)) {
        const getBandEdge = (side) =>
          segment.map(([x, y, sd]) => [this.toPixelX(x), this.toPixelY(y + side * (sd || 0))]);
        context.globalAlpha = 0.25;
        context.beginPath();
        for (const position of [...getBandEdge(1.96), ...getBandEdge(-1.96).reverse()])
          context.lineTo(...position);
        context.fill();
        context.globalAlpha = 1;
        context.beginPath();
        for (const position of [getBandEdge(0)[0], ...getBandEdge(0)]) context.lineTo(...position);
        context.stroke();
      }
    });
  }

  // Draws a wide-band spectrogram of `samples`, the first of which is at `start` seconds.
  drawSpectrogram(samples, start) {
    const columnCount = Math.round(this.width);
    const rowCount = Math.round((this.yRange[1] * FFT_SIZE) / SAMPLE_RATE);
    const secondsPerColumn = (this.xRange[1] - this.xRange[0]) / columnCount;
    const framesPerColumn = Math.min(Math.ceil((secondsPerColumn * SAMPLE_RATE) / 56), 6);
    const power = new Float32Array(columnCount * rowCount);
    for (let frameIndex = 0; frameIndex < columnCount * framesPerColumn; frameIndex++) {
      const time = this.xRange[0] + ((frameIndex + 0.5) * secondsPerColumn) / framesPerColumn;
      const [real, imaginary] = computeSpectrum(samples, Math.round((time - start) * SAMPLE_RATE));
      for (let k = 0; k < rowCount; k++) {
        power[(rowCount - 1 - k) * columnCount + Math.floor(frameIndex / framesPerColumn)] +=
          real[k] ** 2 + imaginary[k] ** 2;
      }
    }
    const peak = power.reduce((a, b) => Math.max(a, b), 1);
    const image = new ImageData(columnCount, rowCount);
    power.forEach((value, n) => {
      image.data[4 * n + 3] = 215 * (1 + (10 * Math.log10(value / peak + 1e-12)) / 55);
    });
    const offscreenCanvas = Object.assign(document.createElement("canvas"), {
      width: columnCount,
      height: rowCount,
    });
    offscreenCanvas.getContext("2d").putImageData(image, 0, 0);
    this.context.drawImage(offscreenCanvas, this.left, this.top, this.width, this.height);
  }
}

const FFT_SIZE = 256;
const WINDOW = Float32Array.from(
  { length: 112 },
  (_, n) => Math.sin((Math.PI * (n + 0.5)) / 112) ** 2,
);
const TWIDDLE_FACTORS = [Math.cos, Math.sin].map((trigFunction) =>
  Float32Array.from({ length: FFT_SIZE / 2 }, (_, n) =>
    trigFunction((-2 * Math.PI * n) / FFT_SIZE),
  ),
);
const FFT_BUFFERS = [new Float32Array(FFT_SIZE), new Float32Array(FFT_SIZE)];
const BIT_REVERSED_INDICES = Uint8Array.from({ length: FFT_SIZE }, (_, n) =>
  parseInt([...n.toString(2).padStart(8, "0")].reverse().join(""), 2),
);

// Radix-2 FFT of the pre-emphasised window around sample `centre`. Returns reused buffers.
function computeSpectrum(samples, centre) {
  const [real, imaginary] = FFT_BUFFERS.map((buffer) => buffer.fill(0));
  WINDOW.forEach((weight, n) => {
    const index = centre + n - WINDOW.length / 2;
    if (index > 0 && index < samples.length)
      real[BIT_REVERSED_INDICES[n]] = weight * (samples[index] - 0.95 * samples[index - 1]);
  });
  for (let half = 1; half < FFT_SIZE; half *= 2) {
    for (let k = 0; k < half; k++) {
      const cos = TWIDDLE_FACTORS[0][(k * FFT_SIZE) / (2 * half)];
      const sin = TWIDDLE_FACTORS[1][(k * FFT_SIZE) / (2 * half)];
      for (let a = k, b = k + half; a < FFT_SIZE; a += 2 * half, b += 2 * half) {
        const x = real[b] * cos - imaginary[b] * sin;
        const y = real[b] * sin + imaginary[b] * cos;
        real[b] = real[a] - x;
        imaginary[b] = imaginary[a] - y;
        real[a] += x;
        imaginary[a] += y;
      }
    }
  }
  return FFT_BUFFERS;
}

const player = {
  source: null,

  // Returns a function that gives the seconds played so far.
  play(samples, onEnd = () => {}) {
    this.stop();
    this.audioContext ??= new AudioContext();
    const buffer = this.audioContext.createBuffer(1, Math.max(samples.length, 1), SAMPLE_RATE);
    buffer.getChannelData(0).set(Float32Array.from(samples, (value) => value / 45000));
    const source = (this.source = new AudioBufferSourceNode(this.audioContext, { buffer }));
    source.onended = () => {
      if (this.source === source) this.source = null;
      onEnd();
    };
    source.connect(this.audioContext.destination);
    source.start();
    const startTime = this.audioContext.currentTime;
    return () => this.audioContext.currentTime - startTime;
  },

  stop() {
    this.source?.stop();
    this.source = null;
  },
};
