#include <sys/stat.h>
#include <unistd.h>

#include "glottis/platform/output_file.hpp"
#include "support/support.hpp"
#include "table/table_writer.hpp"

namespace glottis::test {
namespace {

namespace fs = std::filesystem;

TEST(OutputFile, AppearsWholeOrNotAtAll) {
  TemporaryDirectory directory;
  const fs::path path = directory.write("table.csv", "old");
  EXPECT_THAT([&] { OutputFile(path, OverwritePolicy::kKeep); },
              fails_with("table.csv: File exists"));
  OutputFile(path, OverwritePolicy::kReplace).write("abandoned");
  EXPECT_EQ(read_bytes(path), "old");
  fs::create_symlink(path, directory / "link");
  OutputFile file(directory / "link", OverwritePolicy::kReplace);
  file.write("new");
  EXPECT_EQ(read_bytes(path), "old");
  file.commit();
  EXPECT_EQ(read_bytes(path), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(directory.path()), {}), 2);
}

TEST(OutputFile, KeepsTheGroupAndModeOfTheFileThatItReplaces) {
  TemporaryDirectory directory;
  const fs::path path = directory.write("table.csv", "old");
  const gid_t group = ::geteuid() == 0 ? 4242 : ::getegid();
  ASSERT_EQ(::chown(path.c_str(), ::geteuid(), group), 0);
  ASSERT_EQ(::chmod(path.c_str(), 0640), 0);
  write_file(path, "new", OverwritePolicy::kReplace);
  struct stat status{};
  ASSERT_EQ(::stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_gid, group);
  EXPECT_EQ(status.st_mode & 0777U, 0640U);
}

TEST(TableWriter, PrintsNumbersAndLeavesAbsentOnesEmpty) {
  std::string text;
  for (const auto& [value, decimals] : {std::pair{1234.56, 1},
                                        {kAbsent, 1},
                                        {0.07, 2},
                                        {-0.004, 2},
                                        {-9.996, 2},
                                        {7, 0},
                                        {1e30, 1},
                                        {0.000123456, ColumnInfo::kSignificantDigits}})
    append_number_cell(text += ',', value, decimals);
  EXPECT_EQ(text, ",1234.6,,0.07,0.00,-10.00,7,1e+30,0.00012346");
}

TEST(TableWriter, TextStaysText) {
  EXPECT_EQ(format_text_cell("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(format_text_cell("=n"), "=n");
  EXPECT_EQ(format_text_cell("=n", TableStyle::kSpreadsheet), "'=n");
  EXPECT_EQ(format_text_cell(" @SUM(1)"), "' @SUM(1)");
  EXPECT_EQ(format_path_cell("=1+1.wav"), "./=1+1.wav");
  EXPECT_EQ(format_text_cell("caf\xE9 ə"), "caf\\xe9 ə");
}

}  // namespace
}  // namespace glottis::test
