const MIDPOINT_INDEX = Math.floor(data.points.length / 2);
const getMidpointFrequency = (token, k) => token.formants[k][MIDPOINT_INDEX];
const hasChartPosition = (token) =>
  getMidpointFrequency(token, 0) && getMidpointFrequency(token, 1);
const computeMedian = (values) => values.sort((a, b) => a - b)[Math.floor(values.length / 2)];

function groupTokens(tokens, key) {
  const groups = new Map();
  for (const token of tokens) {
    if (!groups.has(token[key])) groups.set(token[key], []);
    groups.get(token[key]).push(token);
  }
  return new Map([...groups].sort(([a], [b]) => a.localeCompare(b)));
}

// Review order: tokens with no values, outliers, then the rest by the width of their 95% interval.
// Corrected and excluded tokens come last.
for (const token of data.tokens) {
  token.vowel ||= token.label;
  const relativeError = Math.max(
    ...[0, 1].map((k) => (1.96 * token.sds[k][MIDPOINT_INDEX]) / getMidpointFrequency(token, k)),
  );
  [token.reviewPriority, token.reviewNote] = token.excluded
    ? [-2, "excluded"]
    : token.corrected
      ? [-1, "corrected"]
      : !hasChartPosition(token)
        ? [100, token.reason || "not measured"]
        : token.outlier
          ? [10 + relativeError, "outlier"]
          : [relativeError, `± ${Math.round(100 * relativeError)}%`];
}

const tokensBySpeaker = groupTokens(data.tokens, "speaker");
let tokensByVowel = new Map();
let listedTokens = [];
let selectedToken = null;
let chart = null;

// There are more vowels than colours, so markers also differ in shape:
// [vertex count, angle of the first vertex in degrees].
const MARKER_SHAPES = [
  [16, 0],
  [3, -90],
  [4, 45],
  [3, 90],
  [4, 0],
];

function drawToken(token, colour, [vertexCount, rotationDegrees] = MARKER_SHAPES[0]) {
  const { context } = chart;
  const [x, y] = [
    chart.toPixelX(getMidpointFrequency(token, 1)),
    chart.toPixelY(getMidpointFrequency(token, 0)),
  ];
  if (token.excluded) return chart.drawText("×", x, y, "center", colour);
  context.fillStyle = context.strokeStyle = colour;
  context.beginPath();
  const radius = (token.outlier ? 4.5 : 3) * (vertexCount < 5 ? 1.4 : 1);
  for (let n = 0; n < vertexCount; n++) {
    const angle = 2 * Math.PI * (n / vertexCount + rotationDegrees / 360);
    context.lineTo(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
  }
  context.closePath();
  return token.outlier ? context.stroke() : context.fill();
}

function drawChart() {
  const [context, width] = resetCanvas(getElement("chart"), 640);
  const plottedTokens = [...tokensByVowel.values()].flat().filter(hasChartPosition);
  const computeAxisRange = (k) => {
    const values = plottedTokens
      .map((token) => getMidpointFrequency(token, k))
      .sort((a, b) => a - b);
    return values.length ? [1.05 * values.at(-1), 0.88 * values[0]] : [2500, 200];
  };
  chart = new Panel(context, 46, 1, width - 60, 600, computeAxisRange(1), computeAxisRange(0));
  chart.drawFrame("F1 (Hz)", { xTicks: 8, yTicks: 8 });
  chart.drawText("F2 (Hz)", chart.left + chart.width / 2, 630);
  const colours = new Map(
    [...tokensByVowel.keys()].map((vowel, k) => [vowel, COLOURS[k % COLOURS.length]]),
  );
  const markerShapes = new Map(
    [...tokensByVowel.keys()].map((vowel, k) => [
      vowel,
      MARKER_SHAPES[Math.floor(k / COLOURS.length) % MARKER_SHAPES.length],
    ]),
  );
  context.globalAlpha = listedTokens.length > 1000 ? 0.3 : 0.6;
  for (const token of listedTokens.filter(hasChartPosition))
    drawToken(token, colours.get(token.vowel), markerShapes.get(token.vowel));
  context.globalAlpha = 1;
  context.font = "bold 17px system-ui, sans-serif";
  for (const [vowel, tokens] of tokensByVowel) {
    const includedTokens = tokens.filter((token) => hasChartPosition(token) && !token.excluded);
    if (!includedTokens.length) continue;
    const [f1, f2] = [0, 1].map((k) =>
      computeMedian(includedTokens.map((token) => getMidpointFrequency(token, k))),
    );
    Object.assign(context, {
      strokeStyle: "#fff",
      lineWidth: 4,
      lineJoin: "round",
      textAlign: "center",
    });
    context.strokeText(vowel, chart.toPixelX(f2), chart.toPixelY(f1));
    chart.drawText(vowel, chart.toPixelX(f2), chart.toPixelY(f1), "center", colours.get(vowel));
  }
  if (!hasChartPosition(selectedToken)) return;
  chart.drawTrack(
    data.points.map((_, n) => [selectedToken.formants[1][n], selectedToken.formants[0][n]]),
    "#000",
  );
  context.lineWidth = 2;
  drawToken({ ...selectedToken, outlier: true, excluded: false }, "#000");
}

function drawSelectedToken() {
  const [context, width] = resetCanvas(getElement("track"), 290);
  const { start, end, clip } = selectedToken;
  const panel = new Panel(context, 46, 1, width - 66, 266, [start - 0.06, end + 0.06], [0, 4500]);
  if (clip) panel.drawSpectrogram(decodeInt16(clip.sound), clip.start);
  selectedToken.formants.forEach((values, k) => {
    const getPointTime = (n) => start + ((end - start) * data.points[n]) / 100;
    panel.drawTrack(
      values.map((value, n) => [getPointTime(n), value, selectedToken.sds[k][n]]),
      COLOURS[k],
    );
  });
  context.strokeStyle = "#666";
  context.strokeRect(
    panel.toPixelX(start),
    panel.top,
    panel.toPixelX(end) - panel.toPixelX(start),
    panel.height,
  );
  panel.drawFrame("F1 to F3 (Hz), with 95% intervals", { xTicks: 6, yTicks: 5 });
}

function selectToken(token) {
  selectedToken?.row?.classList.remove("selected");
  selectedToken = token;
  token.row?.classList.add("selected");
  getElement("name").textContent = token.word ? `${token.label} in “${token.word}”` : token.label;
  getElement("about").textContent = [
    `${token.file}, time ${token.time} s`,
    token.token && `token ${token.token}`,
    `duration ${Math.round(1000 * (token.end - token.start))} ms`,
    token.reason,
    token.corrected && `corrected: ${token.corrected}`,
  ]
    .filter(Boolean)
    .join("; ");
  getElement("play").hidden = !token.clip;
  drawChart();
  drawSelectedToken();
}

// Rows are created on scrolling, so that the time to open a page does not grow with the corpus.
function appendRows() {
  const list = getElement("list");
  for (const token of listedTokens.slice(list.rows.length, list.rows.length + 100)) {
    token.row = list.insertRow();
    const formants = [0, 1].map((k) => getMidpointFrequency(token, k)?.toFixed(0) ?? "");
    for (const text of [
      token.word,
      token.label,
      token.time,
      ...formants,
      token.reviewNote,
      token.token,
    ]) {
      token.row.insertCell().textContent = text;
    }
    token.row.tabIndex = 0;
    token.row.onfocus = () => selectToken(token);
  }
}

function showVowel() {
  const groups = [...tokensByVowel.values()];
  const vowelIndex = getElement("vowel").selectedIndex;
  listedTokens = (vowelIndex > 0 ? [...groups[vowelIndex - 1]] : groups.flat()).sort(
    (a, b) => b.reviewPriority - a.reviewPriority,
  );
  getElement("count").textContent = `${listedTokens.length} tokens, the most doubtful first`;
  getElement("list").replaceChildren();
  appendRows();
  selectToken(listedTokens[0]);
}

function setOptions(select, names) {
  select.replaceChildren();
  for (const name of names) select.add(new Option(name));
}

function showSpeaker() {
  tokensByVowel = groupTokens(
    [...tokensBySpeaker.values()][getElement("speaker").selectedIndex],
    "vowel",
  );
  setOptions(getElement("vowel"), ["all", ...tokensByVowel.keys()]);
  showVowel();
}

getElement("chart").onclick = (event) => {
  const computeDistance = (token) =>
    Math.hypot(
      chart.toPixelX(getMidpointFrequency(token, 1)) - event.offsetX,
      chart.toPixelY(getMidpointFrequency(token, 0)) - event.offsetY,
    );
  const nearbyTokens = listedTokens.filter(
    (token) => hasChartPosition(token) && computeDistance(token) < 20,
  );
  if (nearbyTokens.length)
    selectToken(nearbyTokens.sort((a, b) => computeDistance(a) - computeDistance(b))[0]);
};
getElement("scroller").onscroll = ({ target }) => {
  if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) appendRows();
};
getElement("play").onclick = () => player.play(decodeInt16(selectedToken.clip.sound));
getElement("speaker").onchange = showSpeaker;
getElement("vowel").onchange = showVowel;
onresize = () => selectToken(selectedToken);
setOptions(getElement("speaker"), tokensBySpeaker.keys());
showSpeaker();
