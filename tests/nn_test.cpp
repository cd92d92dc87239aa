#include "glottis/nn/runner.hpp"
#include "support/instruction_sets.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

std::filesystem::path get_network_path(const std::string& type = "f32") {
  return GLOTTIS_TEST_DATA "/network-" + type + ".safetensors";
}

// Nine inputs, then PyTorch's five outputs; from training/make_test_network.py.
RowMatrix read_reference_frames() {
  RowMatrix frames(29, 14);
  std::ifstream file(GLOTTIS_TEST_DATA "/network-frames.txt");
  for (float& value : frames.reshaped<Eigen::RowMajor>()) file >> value;
  require(file.good(), "cannot read network-frames.txt");
  return frames;
}

TEST(Mlp, MatchesPyTorch) {
  const RowMatrix frames = read_reference_frames();
  on_every_instruction_set([&] {
    for (const char* type : {"f32", "f16", "bf16"}) {
      const RowMatrix outputs = run_mlp(Mlp::load(get_network_path(type)), frames.leftCols(9));
      const float reference_norm =
          (frames.rightCols(5).rowwise() - frames.rightCols(5).colwise().mean()).norm();
      EXPECT_LT((outputs - frames.rightCols(5)).norm(), 1e-3 * reference_norm) << type;
    }
  });
}

TEST(Mlp, StreamsWithItsDeclaredLookahead) {
  const Mlp mlp = Mlp::load(get_network_path());
  ASSERT_EQ(mlp.look_ahead(), 5);
  const RowMatrix inputs = read_reference_frames().leftCols(9);
  MlpRunner runner(mlp);
  for (Index n = 0; n < inputs.rows(); ++n) {
    std::ranges::copy(inputs.row(n), runner.add_frames(1));
    runner.run(false);
    EXPECT_EQ(runner.outputs().end(), std::max<Index>(n + 1 - 5, 0));
  }
  runner.run(true);
  const RowMatrix streamed = RowMatrix::Map(runner.outputs().row(0), inputs.rows(), 16).leftCols(5);
  EXPECT_TRUE(streamed == run_mlp(mlp, inputs));
  EXPECT_EQ(run_mlp(mlp, inputs.topRows(0)).rows(), 0);
}

TEST(Dense, CannotOverflow) {
  // Equal values everywhere give the largest possible sum.
  constexpr Index kInputCount = 8192;
  const std::vector<float> values(kInputCount, -3);
  on_every_instruction_set([&] {
    std::vector<std::int16_t> quantised(kInputCount);
    float scale = 0;
    simd::quantise(values.data(), 1, kInputCount, 0, quantised.data(), &scale);
    std::array<float, simd::kPanel> out{};
    simd::multiply_add({values.data(), 1, kInputCount, kInputCount}, quantised.data(), &scale, 1,
                       out.data(), 0, out.data());
    EXPECT_NEAR(out[0] / kInputCount, 9, 0.01);
  });
}

TEST(Mlp, ErrorsNameTheInvalidField) {
  const std::string valid_bytes = read_bytes(get_network_path());
  const auto parse_with_replacement = [&](const std::string& from, const std::string& to) {
    return [bytes = std::string(valid_bytes).replace(valid_bytes.find(from), from.size(), to)] {
      Mlp::parse(bytes);
    };
  };
  EXPECT_THAT(parse_with_replacement(R"("version":"1")", R"("version":"9")"),
              fails_with("version is '9'"));
  EXPECT_THAT(parse_with_replacement("glottis-mlp", "another-mlp"),
              fails_with("not a glottis model"));
  EXPECT_THAT(parse_with_replacement("tanh", "gelu"),
              fails_with("layer 1: the activation is 'gelu'"));
  EXPECT_THAT(parse_with_replacement("F32", "I32"), fails_with("F32, F16 or BF16"));
  EXPECT_THAT(parse_with_replacement("[115,18]", "[115,16]"), fails_with("shape does not match"));
  EXPECT_THAT(parse_with_replacement("[-3, 0, 3]", "[-3, 3, 0]"), fails_with("ascending"));
  EXPECT_THAT(parse_with_replacement("[-3, 0, 3]", "[-3,0.5,3]"), fails_with("not whole"));
  EXPECT_THAT([&] { Mlp::parse(valid_bytes + "more"); }, fails_with("belong to no tensor"));
  EXPECT_THAT(parse_with_replacement(R"(\"skip\": 2)", R"(\"skip\": 9)"), fails_with("skip"));
  EXPECT_THAT(parse_with_replacement(R"("look_ahead":"5")", R"("look_ahead":"4")"),
              fails_with("look-ahead"));
  EXPECT_THAT([&] { Mlp::parse(valid_bytes.substr(0, valid_bytes.size() - 1)); },
              fails_with("truncated"));
  EXPECT_THAT([&] { Mlp::parse(valid_bytes.substr(0, valid_bytes.size() - 2) + "\xFF\x7F"); },
              fails_with("not finite"));
  EXPECT_THAT([] { Mlp::parse(std::string("RIFF, say")); }, fails_with("not a safetensors"));
  EXPECT_THAT([] { Mlp::load("nowhere.safetensors"); }, fails_with("nowhere.safetensors: No such"));
}

TEST(Mlp, CorruptHeaderIsRejectedOrRuns) {
  const std::string valid_bytes = read_bytes(get_network_path("f16"));
  Random random(1);
  int rejected_count = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = valid_bytes;
    bytes[random.below(1500)] = random.pick(std::string("0123456789-\",:[]{}e\xFF"));
    try {
      const Mlp mlp = Mlp::parse(bytes);
      EXPECT_EQ(run_mlp(mlp, RowMatrix::Ones(3, mlp.inputs())).rows(), 3);
    } catch (const Error&) {
      ++rejected_count;
    }
  }
  EXPECT_GT(rejected_count, 700);
}

}  // namespace
}  // namespace glottis::test
