// Times the library's calls on one core, on a sound in memory: glottis_bench SOUND
// [--benchmark_...] "speed" is seconds of sound per second. bench/timing.py runs it beside the
// command and Python.

#include <benchmark/benchmark.h>

#include <chrono>

#include "glottis/armax/voice_report.hpp"
#include "glottis/bayes/fit.hpp"
#include "glottis/control/invert.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/formants/formants.hpp"
#include "glottis/formants/live.hpp"
#include "glottis/io/read_sound.hpp"
#include "glottis/length/length.hpp"

namespace {

using namespace glottis;

template <class Analyse>
void register_analysis(const char* name, const Signal& sound, const Analyse& analyse) {
  benchmark::RegisterBenchmark(name, [&sound, analyse](benchmark::State& state) {
    analyse({as_span(sound.samples).first(std::min<Index>(sound.size(), 4000)),
             sound.rate});  // Loads the weights.
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(analyse(sound));
    state.counters["speed"] = {sound.duration(), benchmark::Counter::kIsIterationInvariantRate};
  })->Unit(benchmark::kMillisecond);
}

auto make_formant_analysis(FormantMethod method) {
  FormantOptions options;
  options.method = method;
  return [options](SignalView sound) { return track_formants(sound, options); };
}

void time_live_blocks(benchmark::State& state, const Signal& sound) {
  const Index block_size = sound.rate / kFrameRate;
  LiveTracker tracker(sound.rate);
  std::vector<double> times;
  Index first = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const auto start = std::chrono::steady_clock::now();
    tracker.push(as_span(sound.samples).subspan(first, block_size),
                 [](const FormantFrame& frame) { benchmark::DoNotOptimize(frame.f0); });
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
            .count());
    first = first + 2 * block_size <= sound.size() ? first + block_size : 0;
  }
  state.counters["median_ms"] = median(times);
  state.counters["p999_ms"] = quantile(times, 0.999);
}

// An upper bound on the tracker's speed: only its networks' matrix products, with the weights in
// cache.
void time_arithmetic(benchmark::State& state) {
  constexpr Index kMatrixSize = 128;
  constexpr Index kRowCount = 96;
  double multiplies_per_frame = 0;
  for (const char* name : {"formants", "pitch"}) {
    const Mlp mlp = Mlp::load_builtin(name);
    for (const MlpLayer& layer : mlp.layers())
      multiplies_per_frame +=
          static_cast<double>(layer.inputs * layer.outputs * std::ssize(layer.taps));
  }
  const std::vector<float> ones(kMatrixSize * kMatrixSize, 1);
  const simd::PackedMatrix weights(ones.data(), kMatrixSize, kMatrixSize, kMatrixSize);
  const AlignedVector<std::int16_t> rows(kRowCount * kMatrixSize, 1);
  AlignedVector<float> output(kRowCount * kMatrixSize);
  for ([[maybe_unused]] auto iteration : state)
    simd::multiply_add(weights, rows.data(), ones.data(), kRowCount, ones.data(), 0, output.data());
  state.counters["speed"] = {
      kRowCount * kMatrixSize * kMatrixSize / (multiplies_per_frame * kFrameRate),
      benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  require(argc == 2, "expected one argument, a sound file; got {}", argc - 1);
  const Signal sound = read_sound(argv[1]);
  require(sound.duration() >= 0.1, "the sound must last at least 0.1 s, got {} s",
          sound.duration());
  register_analysis("formants", sound, make_formant_analysis(FormantMethod::kNetwork));
  register_analysis("formants_dp", sound, make_formant_analysis(FormantMethod::kDp));
  register_analysis("formants_plp_dnn", sound, make_formant_analysis(FormantMethod::kPlpDnn));
  register_analysis("pitch", sound, [](SignalView view) { return track_pitch(view); });
  register_analysis("closures", sound, [](SignalView view) { return find_closures(view); });
  register_analysis("source", sound, [](SignalView view) { return analyse_source(view); });
  register_analysis("voice", sound, [](SignalView view) { return report_voice(view); });
  register_analysis("fit", sound, [](SignalView view) { return fit_formants(view); });
  register_analysis("length", sound, [](SignalView view) { return estimate_length(view); });
  register_analysis("invert", sound, [](SignalView view) { return invert(view); });
  benchmark::RegisterBenchmark("live", time_live_blocks, std::cref(sound))->Iterations(30000);
  benchmark::RegisterBenchmark("arithmetic", time_arithmetic);
  benchmark::AddCustomContext("instruction_set", simd::get_instruction_set());
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
