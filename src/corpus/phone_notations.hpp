#pragma once

#include <string_view>

/// The symbols of each phonetic notation. A `std::string_view` is a list separated by spaces, and a
/// `std::u32string_view` is a set of characters. Rare symbols are weak evidence of their notation.
namespace glottis::notations {

// Pauses and noises, in lower case: MFA, Kaldi, HTK, P2FA, FAVE, TIMIT, Buckeye, Julius and MAUS.

inline constexpr std::string_view kPauses =
    "sil sp spn nsn pau pause silence silent silb sile sils ssil epi h# #h unk oov eps noise "
    "vocnoise laugh laughter lau breath brth cough iver unknown exclude garbage br cg lg ls ns "
    "!sil !enter !exit <p:> <p> <s> </s> # ## _ __ | || ‖ ... …";
/// Each of these pairs may enclose a label. A word in brackets names a noise.
inline constexpr std::string_view kBrackets = "<> {} [] () // ++ ** __";

// Marks that any notation may add.

/// Pairs of a prefix and its stress.
inline constexpr std::string_view kStressPrefixes = R"(ˈ 1 ˌ 2 ' 1 " 1 % 2 \'1 1 \'2 2)";
/// Pairs of a Kaldi suffix and its position in the word.
inline constexpr std::string_view kPositionSuffixes = "_B initial _I medial _E final _S whole";

// ARPAbet, with the additions of TIMIT and Buckeye, in lower case.

inline constexpr std::string_view kArpabetVowels =
    "aa ae ah ao aw ax ax-h axr ay eh er ey ih ix iy ow oy uh uw ux "
    "aan aen ahn aon awn ayn ehn ern eyn ihn iyn own oyn uhn uwn";
inline constexpr std::string_view kArpabetConsonants =
    "b ch d dh dx el em en eng f g hh hv jh k l m n ng nx p q r s sh t th tq v w wh y z zh "
    "bcl dcl gcl kcl pcl tcl";

// IPA, in Unicode normal form D. Diacritics and modifier letters are known by Unicode category.

/// Includes obsolete and Sinological letters, and the Greek and Cyrillic ones typed in their place.
inline constexpr std::u32string_view kIpaVowels =
    U"aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿɩɷʚǝıɿʅʮʯᴀᴇⱻꭤαειουωаеиоуыэәєіө";
/// Consonants that may be part of a diphthong or an r-coloured vowel.
inline constexpr std::u32string_view kIpaGlides = U"jwɥɰɹɻ";
inline constexpr std::u32string_view kIpaConsonants =
    U"bcdfghklmnpqrstvxzðħŋɓɕɖɗɟɠɡɢɣɦɧɫɬɭɮɱɲɳɴɸɺɽɾʀʁʂʃʄʈʋʍʎʐʑʒʔʕʘʙʛʜʝʟʡʢʣʤʥʦʧʨβθχγφλⱱǀǁǂǃȡȴȵȶłđþᶑƛ";
/// Marks of length, tone, linking and ejection that Unicode does not class as modifiers.
inline constexpr std::u32string_view kIpaMarks = U":.'’~‿↗↘↑↓0123456789";
inline constexpr std::u32string_view kIpaNonSyllabicMarks = U"\u032F\u0311";
inline constexpr std::u32string_view kIpaSyllabicMarks = U"\u0329\u030D";
/// Syllabic consonants that many transcribers count as vowels, as in Mandarin and American English.
inline constexpr std::u32string_view kIpaVowelLikeConsonants = U"zʐɹɻ";

/// Consonants that IPA or SAMPA spell with several ASCII letters: affricates, aspirates,
/// prenasalised and double stops, and geminates. Other runs of letters are not phones.
inline constexpr std::string_view kAsciiConsonantClusters =
    "ts dz tS dZ pf kx tK cC tT dD tsh tSh ph th kh ch bh dh gh sh zh kp gb mb nd ng nj kw gw hw "
    "pp bb tt dd kk gg ff vv ss SS mm nn NN JJ ll LL rr jj ww tts ddz ttS ddZ";

// SAMPA and X-SAMPA, which MAUS writes.

inline constexpr std::string_view kSampaVowels = "aeiouyAEIOUVYQM@{}&1236789";
inline constexpr std::string_view kSampaGlides = "jwH";
inline constexpr std::string_view kSampaConsonants = "bcdfghklmnpqrstvxzBCDFGJKLNPRSTWXZ?45";
inline constexpr std::string_view kSampaRareLetters = "BKLMRWX}&178";
/// Letters that are consonants when a backslash follows, though not otherwise.
inline constexpr std::string_view kSampaEscapedConsonants = "MO!|=<>";
inline constexpr std::string_view kSampaMarks = ":~=`'";
/// Letters that are diacritics after an underscore. Any other letter is tied to the one before.
inline constexpr std::string_view kSampaDiacritics =
    R"(0123456"+-/<=>?\^}~ABFGHLMNORTXacdehjklmnoqrtvwx)";
/// Their last letter is not a Kaldi position suffix.
inline constexpr std::string_view kSampaTiedAffricates = "t_s t_S";
/// Parts of a stop in close transcriptions of German: its closure, burst and aspiration.
inline constexpr std::string_view kSampaStopPhases =
    "_p _t _k _b _d _g !p !t !k !b !d !g pasp tasp kasp basp dasp gasp";

// CELEX DISC for English, German and Dutch: one character for each phone.

inline constexpr std::string_view kDiscVowels = "IE{VQU@i#$u123456789aeoyAOY&})|/^!(*<0~cqBKLMWX";
inline constexpr std::string_view kDiscConsonants = "pbtdkgNmnlrfvTDszSZjxhwGJ_CFHPR+=";
inline constexpr std::string_view kDiscRareLetters = "cqBKLMRWX|";
/// Vowels of Dutch loanwords. In other notations they mark comments, so they are no evidence.
inline constexpr std::string_view kDiscMarginalVowels = "!(*<";

// Pinyin, with `v` for ü. A final may end in the r of erhua.

inline constexpr std::string_view kPinyinInitials =
    "b p m f d t n l g k h j q x zh ch sh r z c s y w";
inline constexpr std::string_view kPinyinInitialsBeforeV = "n l j q x y";
inline constexpr std::string_view kPinyinFinals =
    "a o e i u v ai ei ao ou an en ang eng ong ia ie io iao iu iou ian in iang ing iong ua uo ue "
    "uai ui uei uan un uen uang ueng ve van vn ii iii ix iy iz";
inline constexpr std::u32string_view kPinyinToneMarks = U"\u0304\u0301\u030C\u0300";

// Wells's lexical sets of English.

inline constexpr std::string_view kLexicalSets =
    "KIT DRESS TRAP LOT STRUT FOOT BATH CLOTH NURSE FLEECE FACE PALM THOUGHT GOAT GOOSE PRICE "
    "CHOICE MOUTH NEAR SQUARE START NORTH FORCE CURE HAPPY LETTER COMMA happY lettER commA";

// Praat's backslash trigraphs: pairs of the two characters after the backslash and their symbol.

inline constexpr std::string_view kTrigraphs =
    // Vowels
    R"(ab ɒ ae æ as ɑ at ɐ ay ɒ ct ɔ e- ɘ ef ɛ er ɜ hs ʊ i- ɨ ic ɪ id ɿ ir ʅ kb ɞ mt ɯ o- ɵ o/ ø )"
    R"(oe œ Oe ɶ rh ɤ sr ɚ sw ə u- ʉ vt ʌ yc ʏ al α ep ε io ι on ο om ω up υ )"
    R"(a" ä a' á a; ą a^ â a` à ao å a~ ã e" ë e' é e; ę e< ě e^ ê e` è i" ï i' í i^ î i` ì )"
    R"(o" ö o' ó o: ő o^ ô o` ò o~ õ u" ü u' ú u: ű u^ û u` ù uo ů y" ÿ y' ý )"
    // Consonants
    R"(9- ʢ 9e ʕ ?- ʡ ?g ʔ G^ ʛ O. ʘ b^ ɓ bc ʙ be β bf β c' ć c, ç c< č cc ɕ cf χ ci χ d- đ d. ɖ )"
    R"(d^ ɗ dh ð f. ɽ ff ɸ fh ɾ fi φ g^ ɠ ga γ gc ɢ gf ɣ gs ɡ h- ħ h^ ɦ hc ʜ hj ɧ ht ɥ j- ɟ j^ ʄ )"
    R"(jc ʝ l- ɬ l. ɭ l/ ł lc ʟ lz ɮ l~ ɫ mj ɱ ml ɰ n' ń n. ɳ n< ň nc ɴ ng ŋ nj ɲ n~ ñ r. ɻ r< ř )"
    R"(rc ʀ ri ʁ rl ɺ rt ɹ s' ś s. ʂ s< š sh ʃ t. ʈ tS ʧ te θ tf θ th þ ts ʦ vs ʋ wt ʍ yt ʎ z! ż )"
    R"(z' ź z. ʐ z< ž zc ʑ zh ʒ |- ǂ |1 ǀ |2 ǁ )"
    // Modifier letters
    R"('1 ˈ '2 ˌ .f ˑ :f ː ^9 ˁ ^? ˀ ^G ᶭ ^H ʱ ^M ᵚ ^N ᵑ ^Y ᶣ ^f ᶠ ^g ˠ ^h ʰ ^j ʲ ^l ˡ ^m ᵐ ^n ⁿ )"
    R"(^s ˢ ^w ʷ ^x ˣ ^y ʸ _u ‿ ap ʼ hr ˞ )"
    // Combining marks
    "'^ \u0301 +v \u031F -^ \u0304 -v \u0320 0^ \u030A 0v \u0325 3v \u0339 :^ \u0308 :v \u0324 "
    "Dv \u033B N^ \u0306 Nv \u032A T( \u0318 T) \u0319 T^ \u031D Tv \u031E Uv \u033A ^^ \u0302 "
    "`^ \u0300 cn \u031A cv \u031C li \u0361 nv \u032F v^ \u030C x^ \u033D |v \u0329 ~< \u0334 "
    "~^ \u0303 ~v \u0330";

}  // namespace glottis::notations
