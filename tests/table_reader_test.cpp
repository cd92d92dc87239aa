#include "io/table_reader.hpp"
#include "io/text.hpp"
#include "support/property.hpp"
#include "support/support.hpp"
#include "table/table_writer.hpp"

namespace glottis::test {
namespace {

TEST(Table, RoundTripsAnyWrittenCell) {
  TemporaryDirectory directory;
  check_property([&] {
    const auto inner =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a ,;\t\n\"'")));
    const std::string text = std::string("<").append(inner).append(">");
    RC_ASSERT(Table(directory.write("t.csv", "a,b\n" + format_text_cell(text) + ",1\n"), {"a"})
                  .text(0, "a") == text);
  });
}

TEST(Table, ReadsSpreadsheetDialects) {
  using namespace std::string_literals;
  TemporaryDirectory directory;
  for (const std::string& text : {"file,time\na,0.5"s,
                                  "\xEF\xBB\xBF"
                                  "File ; TIME\r\n;\r\na ;0,5\r\n"s,
                                  "My marks\r\r\"time\"\tfile\t\r5e-1\ta\t\r"s,
                                  "\xFF\xFE"
                                  "f\0i\0l\0e\0,\0t\0i\0m\0e\0\n\0a\0,\0.\0005\0"s}) {
    const Table table(directory.write("t.csv", text), {"file", "time"});
    ASSERT_EQ(table.rows(), 1);
    EXPECT_EQ(table.text(0, "file"), "a");
    EXPECT_EQ(table.number(0, "time"), 0.5);
  }
}

TEST(Table, ErrorsNameTheLine) {
  TemporaryDirectory directory;
  const auto make_reader = [&](const std::string& text) {
    return [&, text] { return Table(directory.write("t.csv", text), {"time"}).number(0, "time"); };
  };
  EXPECT_THAT(make_reader("file,time\n\na,\"1,234\""),
              fails_with("t.csv: line 3: time is '1,234'"));
  EXPECT_THAT(make_reader("file,time\na,0,5"), fails_with("line 2 has more cells"));
  EXPECT_THAT(make_reader("file,time\n\"a,1"), fails_with("unterminated"));
  EXPECT_THAT(make_reader("file,time\n\xE9,1"), fails_with("line 2 is not UTF-8"));
  EXPECT_THAT(make_reader("time,Time\n1,2"), fails_with("two columns"));
  EXPECT_THAT(make_reader("0.1\n0.2"), fails_with("header"));
}

TEST(Table, FoldsColumnNames) {
  TemporaryDirectory directory;
  const Table table(directory.write("t.csv", "DURE\u0301E;x;X;F2 50\n0,5;1;2;900"), {"dur\u00E9e"});
  EXPECT_EQ(table.number(0, "dur\u00E9e"), 0.5);
  EXPECT_EQ(table.number(0, "f2_50"), 900);
  EXPECT_FALSE(table.has("time"));
  EXPECT_EQ(table.text(0, "time"), "");
}

TEST(Table, GivesTheSameCellsInEveryDialect) {
  TemporaryDirectory directory;
  check_property([&] {
    const auto separator = *rc::gen::element<std::string>(",", ";", "\t");
    const auto line_end = *rc::gen::element<std::string>("\n", "\r\n", "\r");
    const auto values = *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 5000));
    std::string text = *rc::gen::element<std::string>("", "\uFEFF", "Title" + line_end);
    text +=
        *rc::gen::element<std::string>("file", "FILE", "\"File\"") + separator + "F1" + line_end;
    for (const int value : values) text += std::format("é{}{}{}", separator, value, line_end);
    const Table table(directory.write("t.csv", text), {"file"});
    RC_ASSERT(table.rows() == std::ssize(values));
    for (Index row = 0; row < table.rows(); ++row) {
      RC_ASSERT(table.text(row, "file") == "é");
      RC_ASSERT(table.number(row, "f1") == values[row]);
    }
  });
}

TEST(Text, DecodesTheRequestedEncodingUnlessAByteOrderMarkDeclaresOne) {
  using namespace std::string_literals;
  TemporaryDirectory directory;
  const auto decode = [&](const std::string& bytes, const std::string& encoding) {
    return read_text(directory.write("t.txt", bytes), encoding);
  };
  EXPECT_EQ(decode("\xE6", "latin1"), "æ");
  EXPECT_EQ(decode("\xBE", "macintosh"), "æ");
  EXPECT_EQ(decode("\xE6\0"s, "utf-16le"), "æ");
  EXPECT_EQ(decode("ba", "cp1258"), "ba");  // This decoder buffers the last letter.
  for (const std::string& bytes :
       {"\uFEFFæ"s, "\xFF\xFE\xE6\0"s, "\xFE\xFF\0\xE6"s, "\xFF\xFE\0\0\xE6\0\0\0"s}) {
    EXPECT_EQ(decode(bytes, "latin1"), "æ");
  }
  EXPECT_THAT([&] { decode("a\rb\r\xE6", ""); },
              fails_with("line 3 is not UTF-8 text; set `encoding`"));
  EXPECT_THAT([&] { decode("a\0"s, "latin1"); }, fails_with("not latin1 text; set `encoding`"));
  EXPECT_THAT([&] { decode("\uFEFF\xE6", "latin1"); }, fails_with("byte order mark"));
  for (const char* name : {"klingon", "utf-8//IGNORE"})
    EXPECT_THAT([&] { decode("a", name); }, fails_with("`encoding` must be"));
}

TEST(Text, FoldsCaseAndNormalForm) {
  EXPECT_EQ(normalise_text("Zoe\u0308"), "Zo\u00EB");
  EXPECT_EQ(fold_text("ZOE\u0308 Straße"), "zo\u00EB strasse");
  EXPECT_EQ(fold_text("A\xFF"), "a\\xff");
  EXPECT_EQ(trim_whitespace("\u3000 é\u00A0\r\n"), "é");
  check_property([] {
    const auto text = *rc::gen::arbitrary<std::string>();
    RC_ASSERT(fold_text(fold_text(text)) == fold_text(normalise_text(text)));
    // The prefix disables the ASCII fast path.
    RC_ASSERT(fold_text("É " + text) == "é " + fold_text(text));
  });
}

}  // namespace
}  // namespace glottis::test
