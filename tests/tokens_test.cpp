#include "glottis/corpus/tokens.hpp"

#include "io/text.hpp"
#include "support/property.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kHeader = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n";

TEST(TextGrid, ParsesLongAndShortFormats) {
  const std::string long_form = R"(xmin = -0 
xmax = 1 
tiers? <exists> 
size = 2 
item []: 
    item[1]: ! a comment with 3 "things"
        class = "IntervalTier" 
        name = "phones" 
        xmin=0 
        xmax = 1 
        intervals: size = 1 
        intervals [1]
            xmin = 2.5e-1 
            xmax = 1 
            text = "ə ""x""
[2] ! 7" 
    item [2]:
        class = "TextTier" 
        name = "" 
        xmin = 0 
        xmax = 1 
        points: size = 1 
        points [1]:
            number = 0.5 
            mark = "c" 
)";
  const std::string short_form =
      "0\r\n1\r\n<exists>\r\n2\r\n\"IntervalTier\" \"phones\" 0 1 1 .25 1 \"ə \"\"x\"\"\r\n[2] ! "
      "7\" \"TextTier\" \"\" 0 1 1 0.5 \"c\"";
  for (const std::string& form : {long_form, short_form}) {
    const TextGrid grid = parse_textgrid(kHeader + form);
    ASSERT_EQ(grid.tiers.size(), 2);
    EXPECT_EQ(grid.tiers[0].annotations.at(0).text, "ə \"x\"\n[2] ! 7");
    EXPECT_EQ(grid.tiers[0].annotations.at(0).start, 0.25);
    EXPECT_TRUE(grid.tiers[1].points);
    EXPECT_EQ(grid.tiers[1].annotations.at(0).end, 0.5);
    // Every truncation is an error, not a shorter grid.
    for (std::size_t size = 0; size < form.rfind('"'); ++size)
      EXPECT_THROW(parse_textgrid(kHeader + form.substr(0, size)), Error) << size;
  }
}

TEST(TextGrid, ErrorsNameTheCause) {
  const auto parse = [](const char* body) {
    return [=] { parse_textgrid(std::string(kHeader) + body); };
  };
  EXPECT_THAT(parse("0 1,5 <exists> 0"),
              fails_with("line 4: expected a number with a decimal point"));
  EXPECT_THAT(parse(R"(0 1 <exists> 1 "IntervalTier" "a" 0 1 99999999999 0 1 "x")"),
              fails_with("truncated"));
  EXPECT_THAT(parse(R"(0 1 <exists> 1 "IntervalTier" "a" 0 1 1 0 1 "x" 1 2 "y")"),
              fails_with("the end of the file"));
  EXPECT_THAT([] { parse_textgrid("\"Praat chronological TextGrid text file\""); },
              fails_with("chronological"));
  TemporaryDirectory directory;
  EXPECT_THAT(
      [&] {
        read_textgrid(directory.write("a.TextGrid", std::string("ooBinaryFile\bTextGrid\0", 22)));
      },
      fails_with("binary"));
}

std::vector<std::string> split_labels(std::string_view list) {
  std::vector<std::string> labels;
  while (!list.empty()) labels.emplace_back(take_word(list));
  return labels;
}

Tier make_tier(const std::string& name, const std::vector<std::string>& labels, double duration = 1,
               double offset = 0) {
  Tier tier{.name = name};
  for (const std::string& label : labels) {
    const double start = offset + duration * static_cast<double>(tier.annotations.size());
    tier.annotations.push_back({.start = start, .end = start + duration, .text = label});
  }
  return tier;
}

std::vector<Token> make_tokens(const std::vector<std::string>& labels,
                               const TokenSelection& selection = {}) {
  return find_tokens({.tiers = {make_tier("Phones", labels)}}, selection).at(0).tokens;
}

// One letter for each label: V, C, P or ?.
std::string get_classes(const std::vector<std::string>& labels) {
  std::string classes;
  for (const Token& token : make_tokens(labels))
    classes += "VCP?"[static_cast<int>(token.label_class)];
  return classes;
}

std::string list_selected(std::string_view labels, const TokenSelection& selection = {}) {
  std::string result;
  for (const Token& token : make_tokens(split_labels(labels), selection)) {
    if (token.is_selected) result.append(result.empty() ? "" : " ").append(token.label);
  }
  return result;
}

struct Inventory {
  std::string_view name;
  std::string_view vowels;
  std::string_view consonants;
};

constexpr auto kInventories = std::to_array<Inventory>({
    {.name = "ARPAbet",
     .vowels = "AA1 AE2 AH0 AO1 AW1 AY1 EH1 ER0 EY1 IH0 IY1 OW2 OY1 UH1 UW1 AX IY",
     .consonants = "B CH D DH F G HH JH K L M N NG P Q R S SH T TH V W Y Z ZH"},
    {.name = "Kaldi",
     .vowels = "AA1_B AH0_I IY1_E AY1_S ER_I",
     .consonants = "Y_B V_I M_E K_B T_S HH_B W_I"},
    {.name = "TIMIT and Buckeye",
     .vowels = "iy ih eh ey ae aa aw ay ah ao oy ow uh uw ux er ax ix axr ax-h aen own",
     .consonants = "b d g p t k dx q jh ch s sh z zh f th v dh m n ng em en eng nx l r w y hh hv "
                   "el bcl tcl tq"},
    {.name = "IPA",
     .vowels = "y yː ø œ̃ ə ɚ ˈɔː a˧˥ ɤ˥˩ i̯a a͡ɪ j͡a ɐ̃w̃ əw ɔj ạː ǝ ɯ̥ e˞ ɛ̃ʰ a⁵⁵ ɿ ʉː ɑɹ",
     .consonants = "p tʰ t͡ʃʼ dʒ k͡p ŋ̩ n̩ j w ɥ i̯ q c v ɫ ç ʔ ɲː ⁿd tɕʰ ɡ ʁʷ ts m̩˧"},
    {.name = "ASCII IPA",
     .vowels = "a e i o u y aj ej oj aw ow a: ai",
     .consonants = "p t k b d g m n l r s v q c j w ts"},
    {.name = "SAMPA",
     .vowels = R"(I E { V U @ i: eI aI OI u: @U 3: A: O: Y y: 2: 9 6 a~ E6 "a: 1 } M 3` @\ a_H Q)",
     .consonants =
         R"(p t k tS dZ T D S Z N J C x ? 4 5 r\ t_h t_S n= =n s` M\ R B L j w v pf i_^ !t _b tasp)"},
    {.name = "DISC",
     .vowels = "I E { V U @ i # $ u 3 1 2 4 5 6 7 8 9 ) | / Q",
     .consonants = "p b t d k g N m l T D S Z j J _ H P"},
    {.name = "pinyin",
     .vowels = "a1 ao1 er2 an4 ing2 ve2 v4 uang3 iong1 en5 eng2 u:3 üe4 ianr3 ii4",
     .consonants = "b p m f d t n l g k h j q x zh ch sh r z c s y w"},
    {.name = "pinyin with tone marks",
     .vowels = "ā áo ǐng üè ǚ uàng én ang ian ong",
     .consonants = "b m l j q x zh ch sh c y w"},
    {.name = "trigraphs",
     .vowels = R"(\ef \sw i\:f \ae a \ct\~^ \'1\as a\ic \o/ y)",
     .consonants = R"(b \sh t\li\sh \ng k\^h n\|v \?g i\nv)"},
});

TEST(Labels, ClassifiesEverySymbolOfEachNotation) {
  for (const Inventory& inventory : kInventories) {
    std::vector<std::string> labels = split_labels(inventory.vowels);
    std::string expected(labels.size(), 'V');
    std::ranges::copy(split_labels(inventory.consonants), std::back_inserter(labels));
    expected.resize(labels.size(), 'C');
    EXPECT_EQ(get_classes(labels), expected) << inventory.name;
  }
}

TEST(Labels, SelectsTheVowelsOfShortTiers) {
  for (const auto& [labels, expected] : std::to_array<std::array<std::string_view, 2>>({
           {"m a3 sh an4 l ing2 x ve2 l v4", "a3 an4 ing2 ve2 v4"},
           {"m ao1 m a1 sh i4 b u4", "ao1 a1 i4 u4"},
           {"k aw s a aj ej oj", "aw a aj ej oj"},
           {"k aen t ih s own d ahn", "aen ih own ahn"},
           {R"(b \ef d \sw t i\:f k \ae p a)", R"(\ef \sw i\:f \ae a)"},
           {"Y EH1 S", "EH1"},
           {"T W EH1 L V", "EH1"},
           {"y uw", "uw"},
           {"b ah tq en", "ah"},
           {"y i1", "i1"},
           {"w ǒ y ào", "ǒ ào"},
           {"sh en", "en"},
           {"t y", "y"},
           {"d V k", "V"},
           {"h 4 d", "4"},
           {"k # t", "#"},
           {"h B s", "B"},
           {"q a l", "a"},
           {"v l a", "a"},
       })) {
    EXPECT_EQ(list_selected(labels), expected);
  }
}

TEST(Labels, RecognisesPausesAndSelectsUnknownLabels) {
  const auto pauses = split_labels(
      "sil SIL sp spn sil_S h# pau epi <p:> <eps> <unk> <usb> {LG} {B_TRANS} [noise] VOCNOISE ...");
  EXPECT_EQ(get_classes(pauses), std::string(pauses.size(), 'P'));
  const auto unknown = split_labels("xxx zz ??? a? foo -sth PT ma3 z̩˥ Vː 猫 \\qq 1234");
  EXPECT_EQ(get_classes(unknown), std::string(unknown.size(), '?'));
  EXPECT_EQ(get_classes(split_labels("[a] /ʃ/ p: ə")), "VCCV");
  EXPECT_EQ(list_selected("sil K AA1 xxx"), "AA1 xxx");
  EXPECT_EQ(list_selected("sil K AA1 xxx", {.vowels_only = false}), "sil K AA1 xxx");
}

TEST(Labels, AmbiguousLabelsAreUnknown) {
  for (const auto& [labels, expected] : std::to_array<std::array<std::string_view, 2>>({
           {"n v h ai z i l v s e", "C?CVCVC?CV"},
           {"n v h ai z i l v s e ə", "C?CVCVC?CVV"},
           {"n v", "C?"},
           {"n v er", "C?V"},
           {"zh ong g uo n v r en sh eng", "CVCVCVCVCV"},
           {"s i l v a", "CVCCV"},
           {"a n @ n V O x n E n n n (", "VCVCVVCCVCCC?"},
           {"I n ( z i ( b m (", "VC?CV?CC?"},
           {"k $ t b ) r d / r m ( r", "CVCCVCCVCCVC"},
           {"? a p f @ l Q O n t Q i: 6 Q a l @ s", "CVCCVC?VCC?VV?VCVC"},
           {"Q a p f @ l", "?VCCVC"},
           {"Q n t Q p", "VCCVC"},
           {"k M 4 M m a", "CV?VCV"},
           {"b 4 I N tS", "C?VCC"},
       })) {
    EXPECT_EQ(get_classes(split_labels(labels)), expected) << labels;
  }
}

TEST(Labels, LexicalSetsAreVowelsExceptAmongWords) {
  EXPECT_EQ(get_classes(split_labels("LOT KIT DRESS happY xxx")), "VVVV?");
  EXPECT_EQ(get_classes(split_labels("WASH THAT FACE")), "???");
}

Inventory pick_inventory() {
  return kInventories[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, kInventories.size()))];
}

TEST(Labels, OneStrayLabelChangesNoOtherClass) {
  check_property([] {
    const Inventory inventory = pick_inventory();
    const std::vector<std::string> vowels = split_labels(inventory.vowels);
    std::vector<std::string> labels;
    // One syllable for each vowel, in a random order and with random onsets.
    const auto first = *rc::gen::inRange<std::size_t>(0, vowels.size());
    for (std::size_t index = 0; index < vowels.size(); ++index) {
      labels.push_back(*rc::gen::elementOf(split_labels(inventory.consonants)));
      labels.push_back(vowels[(first + index) % vowels.size()]);
    }
    const std::string expected = get_classes(labels);
    const Inventory other = pick_inventory();
    const auto stray = *rc::gen::elementOf(
        split_labels(*rc::gen::arbitrary<bool>() ? other.vowels : other.consonants));
    const auto index = *rc::gen::inRange<Index>(0, std::ssize(labels) + 1);
    labels.insert(labels.begin() + index, stray);
    RC_ASSERT(get_classes(labels).erase(index, 1) == expected);
  });
}

TEST(Labels, OneStrayLabelKeepsTheVowelsOfAWord) {
  EXPECT_EQ(list_selected("Y EH1 S @"), "EH1 @");
  EXPECT_EQ(list_selected("y eh s ə"), "eh ə");
  EXPECT_EQ(list_selected("t y p ih"), "y ih");
  EXPECT_EQ(list_selected("d V k AA1"), "V AA1");
  EXPECT_EQ(list_selected("q a l $"), "a $");
}

TEST(Labels, AcceptsArbitraryBytes) {
  check_property([] {
    const auto label = *rc::gen::oneOf(
        rc::gen::arbitrary<std::string>(),
        rc::gen::container<std::string>(3, rc::gen::elementOf(std::string(R"(\_^:'"<>aB1 )"))));
    const std::vector<Token> tokens = make_tokens({label}, {.labels = {label}});
    RC_ASSERT(tokens.size() == (trim_whitespace(label).empty() ? 0U : 1U));
    RC_ASSERT(std::ranges::all_of(tokens, &Token::is_selected));
  });
}

TEST(Labels, SeparatesStressAndPositionButNotTone) {
  const auto describe = [](std::string_view labels) {
    const Token token = make_tokens(split_labels(labels)).at(0);
    return token.vowel + '/' + token.stress + '/' + token.position;
  };
  EXPECT_EQ(describe("AA1"), "AA/1/");
  EXPECT_EQ(describe("ER0_E"), "ER/0/final");
  EXPECT_EQ(describe("iy2_b"), "iy/2/initial");
  EXPECT_EQ(describe("ˈɔː"), "ɔː/1/");
  EXPECT_EQ(describe("%a:"), "a:/2/");
  EXPECT_EQ(describe("a_i"), "a_i//");
  EXPECT_EQ(describe("ao1 l ih0"), "ao/1/");
  EXPECT_EQ(describe("ao1 m a1"), "ao1//");
}

TEST(Labels, MatchesRequestsUpToSpelling) {
  EXPECT_EQ(list_selected("N AA1 IY0 UW1", {.labels = {"AA", " IY "}}), "AA1 IY0");
  EXPECT_EQ(list_selected("N AA1 AA0_E", {.labels = {"aa0", "n"}}), "N AA0_E");
  EXPECT_EQ(list_selected("n aa1", {.labels = {"AA"}}), "aa1");
  EXPECT_EQ(list_selected("N sil", {.labels = {"*"}}), "N sil");
  EXPECT_EQ(list_selected("d e n E N", {.labels = {"E", "n"}}), "n E");
  EXPECT_EQ(list_selected("d e n", {.labels = {"E"}}), "");
  EXPECT_EQ(list_selected(R"(\sw Ə ɛ)", {.labels = {"ə"}}), R"(\sw Ə)");
  for (const char* requested : {"a\u0303", "\u00E3"})
    EXPECT_EQ(list_selected("a\u0303 \u00E3 a", {.labels = {requested}}), "\u00E3 \u00E3");
  EXPECT_EQ(make_tokens({"AA1"}).at(0).vowel_key, make_tokens({"aa0"}).at(0).vowel_key);
  EXPECT_NE(make_tokens({"E"}).at(0).vowel_key, make_tokens({"e"}).at(0).vowel_key);
}

TEST(Labels, ClassifiesDeclaredLabelsAsVowels) {
  const auto list_vowels = [](const TokenSelection& selection) {
    std::vector<std::string> vowels;
    for (const Token& token : make_tokens(split_labels("sil f aan6 ɑr_E n̩ xxx"), selection)) {
      if (token.label_class == LabelClass::kVowel) vowels.push_back(token.label);
    }
    return vowels;
  };
  EXPECT_THAT(list_vowels({.labels = {"aan6"}}), IsEmpty());
  EXPECT_THAT(list_vowels({.vowels = {" AAN6", "ɑr", "n̩"}}), ElementsAre("aan6", "ɑr_E", "n̩"));
  EXPECT_THAT(list_vowels({.labels = {"f"}, .vowels = {"aan6"}}), ElementsAre("aan6"));
  EXPECT_THAT(list_vowels({.vowels = {"*"}}), ElementsAre("f", "aan6", "ɑr_E", "n̩", "xxx"));
  EXPECT_EQ(list_selected("b a t n̩", {.vowels = {"n̩"}}), "a n̩");
}

TEST(Labels, LetterCaseChangesNoClassInArpabetOrPinyinFinals) {
  for (const std::string_view labels : {"Y AA1 V M ER0 SIL W EY K IY_E", "M A3 SH AN4 L V4 X ING2"})
    EXPECT_EQ(get_classes(split_labels(labels)), get_classes(split_labels(fold_text(labels))));
}

TEST(Tokens, HaveTheirSpeakerWordAndNeighbours) {
  const TextGrid grid{.tiers = {make_tier("Jo-Ann - words", {"at", "tea"}, 2),
                                make_tier("Jo-Ann - phones", {"AE1", "T", "T", "IY1"}),
                                make_tier("B - phone", {"", "AY1"}),
                                make_tier("B - word", {"", "I"}), make_tier("microphones", {"a"})}};
  const std::vector<SpeakerTokens> tiers = find_tokens(grid);
  ASSERT_EQ(tiers.size(), 2);
  const auto describe = [](const Token& token) {
    return token.word + ' ' + token.position + ' ' + token.previous + '_' + token.next;
  };
  EXPECT_EQ(tiers[0].speaker, "Jo-Ann");
  EXPECT_EQ(describe(tiers[0].tokens.at(0)), "at initial _T");
  EXPECT_EQ(describe(tiers[0].tokens.at(3)), "tea final T_");
  EXPECT_EQ(describe(tiers[1].tokens.at(0)), "I whole _");
  EXPECT_EQ(find_tokens(grid, {.tier = "B - phone"}).at(0).speaker, "B");
  EXPECT_THAT([&] { find_tokens(grid, {.tier = "syllables"}); }, fails_with("'microphones'"));
}

TEST(Tokens, IdsAreUniqueTextAndSurviveEditsElsewhere) {
  TextGrid grid{.tiers = {make_tier("phones", {"K", "AA1", "T"}, 0.25, -0.25),
                          make_tier("phones", {"a", "b", "c"}, 0)}};
  std::vector<std::string> ids;
  for (const SpeakerTokens& tier : find_tokens(grid))
    std::ranges::transform(tier.tokens, std::back_inserter(ids), &Token::id);
  EXPECT_THAT(ids, ElementsAre("qjc_m250", "qjc_0", "qjc_250", "qjc2_0", "qjc2_0_2", "qjc2_0_3"));
  EXPECT_EQ(find_tokens(grid, {.tier = "2", .labels = {"b"}}).at(0).tokens.at(1).id, "qjc2_0_2");

  grid.tiers[0].name = "PHONES";
  grid.tiers[0].annotations.erase(grid.tiers[0].annotations.begin());
  grid.tiers.insert(grid.tiers.begin(), make_tier("Ann - phones", {"a"}));
  EXPECT_EQ(find_tokens(grid).at(1).tokens.at(1).id, "qjc_250");
}

// Every tier has the same times, and different labels from the tier before it.
TextGrid make_grid(const std::vector<std::string>& tier_names) {
  TextGrid grid;
  for (const std::string& name : tier_names)
    grid.tiers.push_back(make_tier(name, {std::string(1, "aeiou"[grid.tiers.size() % 5])}));
  return grid;
}

std::vector<std::string> list_speakers(const TextGrid& grid, const std::string& tier = {}) {
  std::vector<std::string> speakers;
  for (const SpeakerTokens& tokens : find_tokens(grid, {.tier = tier}))
    speakers.push_back(tokens.speaker);
  return speakers;
}

TEST(Tiers, FindsTheSpeakerBeforeOrAfterTheKind) {
  for (const std::string pattern :
       {"M02-%", "M02_%", "M02 %", "M02.%", "M02: %", "M02 – %", "%@M02", "%-M02", "%_M02",
        "% - M02", "% (M02)", "M02 [%]", "M02%"}) {
    const auto make_name = [&](const char* kind) {
      return std::string(pattern).replace(pattern.find('%'), 1, kind);
    };
    const TextGrid grid = make_grid({"words", "phones", make_name("Words"), make_name("PHONES")});
    const std::vector<SpeakerTokens> tiers = find_tokens(grid);
    ASSERT_THAT(list_speakers(grid), ElementsAre("", "M02")) << pattern;
    EXPECT_EQ(tiers[0].tokens.at(0).word, "a");
    EXPECT_EQ(tiers[1].tokens.at(0).word, "i");
    EXPECT_THAT(tiers[0].notices, IsEmpty());
    EXPECT_THAT(list_speakers(grid, "words"), ElementsAre("", "M02"));
  }
  EXPECT_THAT(list_speakers(make_grid({"phones@F01", "phones@M02"})), ElementsAre("F01", "M02"));
}

TEST(Tiers, ReadsTheTiersOfMaus) {
  for (const std::string suffix : {"", "-MAU"}) {
    const auto tiers = find_tokens(
        {.tiers = {make_tier("ORT" + suffix, {"seat"}, 3), make_tier("KAN" + suffix, {"s i: t"}, 3),
                   make_tier("MAU", {"s", "i:", "t"})}});
    ASSERT_EQ(tiers.size(), 1);
    EXPECT_EQ(tiers[0].tokens.at(1).word, "seat");
    EXPECT_THAT(tiers[0].notices, IsEmpty());
  }
}

TEST(Tiers, SkipsAndReportsAnotherVersionOfTheSameSpeech) {
  for (const auto& [version, original] : std::to_array<std::array<std::string, 2>>({
           {"hand-phones", "phones"},
           {"phones copy 2", "phones"},
           {"phones_v2", "phones"},
           {"segments", "phones"},
           {"Ann - phones (corrected)", "Ann - phones"},
           {"phones-corrected", "Ann - phones"},
           {"phones-ipa@Ann", "phones@Ann"},
       })) {
    const TextGrid grid = make_grid({version, original});
    const std::vector<SpeakerTokens> tiers = find_tokens(grid);
    ASSERT_EQ(tiers.size(), 1) << version;
    EXPECT_EQ(tiers[0].tier_name, original);
    EXPECT_THAT(tiers[0].notices, ElementsAre(HasSubstr("skipped tier 1 ('" + version + "')")));
    EXPECT_EQ(find_tokens(grid, {.tier = version}).at(0).tier_number, 1);
  }
  EXPECT_THAT(list_speakers(make_grid({"phones-corrected"})), ElementsAre(""));
  // A tier that covers other times is other speech.
  EXPECT_EQ(
      find_tokens({.tiers = {make_tier("phones", {"a", ""}), make_tier("segments", {"", "a"})}})
          .size(),
      2);
}

TEST(Tiers, ReportsCopiesAndTiersThatAreNotSelectedByName) {
  const auto phones = split_labels("HH AH0 L OW1");
  const auto tiers = find_tokens(
      {.tiers = {make_tier("phones", phones), make_tier("M02-phones", phones),
                 make_tier("phone call", {"who is there"}), make_tier("Laute", phones)}});
  ASSERT_EQ(tiers.size(), 2);
  EXPECT_THAT(tiers[0].notices, ElementsAre(HasSubstr("'phone call'"), HasSubstr("'Laute'")));
  EXPECT_THAT(tiers[1].notices, ElementsAre(HasSubstr("repeats the labels of tier 1")));
}

TEST(Tiers, FindsSpeakersInCamelCaseAndNamedLikeAttributes) {
  for (const auto& [phones, words, speaker] : std::to_array<std::array<std::string, 3>>({
           {"AnnPhones", "AnnWords", "Ann"},
           {"phonesAnn", "wordsAnn", "Ann"},
           {"Ann_segs", "Ann_words", "Ann"},
           {"Tone_phones", "Tone_words", "Tone"},
           {"Kas-phones", "Kas-words", "Kas"},
       })) {
    const TextGrid grid{.tiers = {make_tier("phones", {"AA1", ""}), make_tier(phones, {"", "IY1"}),
                                  make_tier(words, {"", "tea"})}};
    ASSERT_THAT(list_speakers(grid), ElementsAre("", speaker));
    EXPECT_THAT(list_speakers(grid, "2"), ElementsAre(speaker));
    EXPECT_EQ(find_tokens(grid).at(1).tokens.at(0).word, "tea");
    EXPECT_THAT(find_tokens(grid).at(0).notices, IsEmpty());
  }
}

TEST(Tiers, ReportsTiersOfVowelsButNotOfAttributes) {
  const auto tiers = find_tokens(
      {.tiers = {make_tier("phones", {"AA1", "IY0"}), make_tier("Ann", {"", "", "IY1"}),
                 make_tier("Tone_phones", {"UW1", "AE1"}), make_tier("phone stress", {"1", "0"}),
                 make_tier("phone notes", {"creaky", ""}), make_tier("tones", {"H", "L"}),
                 make_tier("KAN-MAU", {"a"})}});
  ASSERT_EQ(tiers.size(), 1);
  EXPECT_THAT(tiers[0].notices, ElementsAre(HasSubstr("'Ann'"), HasSubstr("'Tone_phones'")));
}

TEST(Tiers, SelectsRepeatedNamesByNumber) {
  const TextGrid grid = make_grid({"phones", "phones", "words", "words", "1"});
  EXPECT_THAT(list_speakers(grid), ElementsAre("", ""));
  const std::vector<SpeakerTokens> tiers = find_tokens(grid, {.tier = "2"});
  ASSERT_EQ(tiers.size(), 1);
  EXPECT_EQ(tiers[0].occurrence, 2);
  EXPECT_EQ(tiers[0].tokens.at(0).label, "e");
  EXPECT_EQ(tiers[0].tokens.at(0).word, "o");
  EXPECT_EQ(find_tokens(grid, {.tier = "1"}).at(0).tier_number, 5);
  for (const char* number : {"0", "6", "99999999999999999999999"})
    EXPECT_THAT([&] { find_tokens(grid, {.tier = number}); }, fails_with("`tier`"));
}

TEST(Tiers, NamesAreEqualUpToNormalFormAndCase) {
  const TextGrid grid = make_grid({"ZOE\u0308 - words", "Zo\u00EB - phones", "Voyelle\u0301"});
  EXPECT_EQ(find_tokens(grid).at(0).tokens.at(0).word, "a");
  EXPECT_THAT(list_speakers(grid, "zoe\u0308 - PHONES"), ElementsAre("Zo\u00EB"));
  EXPECT_EQ(find_tokens(grid, {.tier = "VOYELL\u00C9"}).at(0).tier_number, 3);
}

TEST(TextGrid, DecodesLatin1OnlyOnRequest) {
  TemporaryDirectory directory;
  const auto path = directory.write(
      "a.TextGrid", std::string(kHeader) + "0 3 <exists> 1 \"IntervalTier\" \"phones\" 0 3 3\n" +
                        "0 1 \"\xE6\" 1 2 \"\xF8\" 2 3 \"a\"");
  EXPECT_THAT([&] { read_textgrid(path); }, fails_with("line 5 is not UTF-8 text; set `encoding`"));
  const std::vector<Token> tokens = find_tokens(read_textgrid(path, "latin1")).at(0).tokens;
  ASSERT_EQ(tokens.size(), 3);
  EXPECT_EQ(tokens[0].label + tokens[1].label + tokens[2].label, "æøa");
  for (const Token& token : tokens) EXPECT_EQ(token.label_class, LabelClass::kVowel);
}

}  // namespace
}  // namespace glottis::test
