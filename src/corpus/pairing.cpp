#include "corpus/pairing.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "corpus/name_classes.hpp"
#include "glottis/corpus/corpus.hpp"
#include "io/file_matcher.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

namespace fs = std::filesystem;

bool is_sound_or_grid(const fs::path& path) {
  return has_textgrid_extension(path) || has_sound_extension(path);
}

std::string fold_stem(const fs::path& path) { return fold_text(path.stem().string()); }

// The sounds and TextGrids directly in one directory.
struct DirectoryListing {
  explicit DirectoryListing(const fs::path& directory) {
    std::error_code ignored;  // Reported when a file in it is opened.
    for (const auto& entry : fs::directory_iterator(make_absolute_path(directory), ignored)) {
      const fs::path name = entry.path().filename();
      if (!is_sound_or_grid(name)) continue;
      names_by_stem[fold_stem(name)].insert(name);
      if (!name.string().starts_with('.'))
        (has_textgrid_extension(name) ? has_grids : has_sounds) = true;
    }
  }

  // The TextGrids with the stem of a sound, or the sounds with the stem of a TextGrid.
  [[nodiscard]] std::vector<std::string> list_counterparts(const fs::path& file) const {
    std::vector<std::string> paths;
    const auto names = names_by_stem.find(fold_stem(file));
    if (names == names_by_stem.end()) return paths;
    for (const fs::path& name : names->second) {
      // E.TextGrid belongs to E.wav if that exists, and not to e.wav.
      const auto is_exact_counterpart = [&](const fs::path& other) {
        return other.stem() == name.stem() &&
               has_textgrid_extension(other) != has_textgrid_extension(name);
      };
      if (has_textgrid_extension(name) != has_textgrid_extension(file) &&
          (name.stem() == file.stem() || std::ranges::none_of(names->second, is_exact_counterpart)))
        paths.push_back((file.parent_path() / name).string());
    }
    return paths;
  }

  std::unordered_map<std::string, std::set<fs::path>> names_by_stem;
  bool has_sounds = false;
  bool has_grids = false;
};

// A directory argument, or the directory of file arguments.
struct InputTree {
  fs::path root;
  bool is_directory_argument = false;
  bool has_sounds = false;
  bool has_grids = false;
  int grid_argument_count = 0;
  // The trailing directories that `root` shares with a tree of the other type: "/ann" for
  // corpus/ann and aligned/ann.
  std::string shared_suffix;
};

struct CorpusFile {
  Input input;
  fs::path absolute_path;
  const InputTree* tree = nullptr;  // Null if the file cannot be used.
  bool is_grid = false;
  bool is_resolved = false;  // Paired, or reported as ambiguous.
  std::string grid;
};

// Whether `grids` holds the annotations of `sounds`, and not another speaker's leftover files.
bool is_annotation_tree(const InputTree& grids, const InputTree& sounds) {
  const fs::path ancestor = find_common_ancestor(grids.root, sounds.root);
  const std::string grid_branch = grids.root.lexically_relative(ancestor).begin()->string();
  const std::string sound_branch = sounds.root.lexically_relative(ancestor).begin()->string();
  const auto are_different_speakers = [](const std::string& a, const std::string& b) {
    return is_speaker_code(a) && is_speaker_code(b) && fold_text(a) != fold_text(b);
  };
  if (are_different_speakers(grid_branch, sound_branch) ||
      are_different_speakers(grids.root.filename().string(), sounds.root.filename().string()))
    return false;
  if (is_file_type_name(grid_branch)) return true;
  if (grids.has_sounds || sounds.has_grids) return false;
  if (grids.is_directory_argument || grids.grid_argument_count > 1) return true;
  // A single TextGrid needs evidence that the two branches are not two people's directories.
  const bool shares_speaker_directory =
      !grids.shared_suffix.empty() && !is_task_or_group_name(grids.shared_suffix);
  return shares_speaker_directory || sound_branch == "." || is_file_type_name(sound_branch) ||
         is_task_or_group_name(sound_branch) != is_task_or_group_name(grid_branch);
}

class FilePairer {
 public:
  void add_argument(const std::string& path) {
    std::error_code ignored;
    const bool is_directory = fs::is_directory(path, ignored);
    const fs::path root =
        is_directory ? make_absolute_path(path) : make_absolute_path(path).parent_path();
    InputTree& tree = trees_[root.string()];
    tree.root = root;
    tree.is_directory_argument |= is_directory;
    for (Input& input : find_files(std::array{path}, is_sound_or_grid)) {
      if (input.error_message.empty() && !fs::exists(input.path, ignored))
        input.error_message = "No such file or directory";
      if (!input.error_message.empty()) {
        files_.emplace_back().input = input;
        continue;
      }
      add_file(input.path, tree);
      if (is_directory) continue;
      const DirectoryListing& listing = listings_.try_emplace(root.string(), root).first->second;
      tree.has_sounds |= listing.has_sounds;
      tree.has_grids |= listing.has_grids;
      tree.grid_argument_count += has_textgrid_extension(path) ? 1 : 0;
      for (const std::string& other : listing.list_counterparts(path)) add_file(other, tree);
    }
  }

  Pairing finish() {
    pair_by_key([](const CorpusFile& file) { return file.absolute_path.parent_path().string(); });
    pair_by_key([](const CorpusFile& file) {
      return make_directory_key(file.absolute_path.parent_path());
    });
    find_shared_suffixes();
    pair_by_key(
        [](const CorpusFile& file) {
          return file.tree->shared_suffix +
                 make_directory_key(
                     file.absolute_path.parent_path().lexically_relative(file.tree->root));
        },
        [](const CorpusFile& sound, const CorpusFile& grid) {
          return is_annotation_tree(*grid.tree, *sound.tree);
        });

    std::unordered_map<std::string, std::string> unpaired_grids_by_stem;
    for (const CorpusFile& file : files_) {
      if (file.is_grid && !file.is_resolved)
        unpaired_grids_by_stem.emplace(fold_stem(file.absolute_path), file.input.path);
    }
    const auto describe_missing_grid = [&](const CorpusFile& sound) {
      std::string message = "it has no TextGrid of the same name";
      const auto grid = unpaired_grids_by_stem.find(fold_stem(sound.absolute_path));
      if (grid != unpaired_grids_by_stem.end()) {
        message += std::format(
            " in a corresponding directory; if {} is its TextGrid, move it into the sound's "
            "directory",
            grid->second);
      }
      return message;
    };

    Pairing pairing;
    for (CorpusFile& file : files_) {
      if (file.is_grid) {
        if (!file.is_resolved) pairing.unpaired_grids.push_back(file.input.path);
        continue;
      }
      if (file.tree != nullptr) {
        if (!file.is_resolved) file.input.error_message = describe_missing_grid(file);
        pairing.root_directory =
            pairing.root_directory.empty()
                ? file.tree->root
                : find_common_ancestor(pairing.root_directory, file.tree->root);
      }
      pairing.sounds.push_back({.input = file.input, .grid = file.grid});
    }
    return pairing;
  }

 private:
  using PairPredicate = bool (*)(const CorpusFile& sound, const CorpusFile& grid);

  struct FileGroup {
    std::vector<CorpusFile*> sounds;
    std::vector<CorpusFile*> grids;

    void add(CorpusFile& file) { (file.is_grid ? grids : sounds).push_back(&file); }
  };

  // As "/ann/day1", or empty.
  static std::string make_directory_key(const fs::path& directory) {
    std::string key = make_file_key((remove_file_type_names(directory) / "").string());
    key.pop_back();
    return key;
  }

  void add_file(const std::string& path, InputTree& tree) {
    const fs::path absolute_path = make_absolute_path(path);
    if (!seen_paths_.insert(absolute_path.string()).second) return;
    CorpusFile& file = files_.emplace_back();
    file.input.path = path;
    file.absolute_path = absolute_path;
    file.tree = &tree;
    file.is_grid = has_textgrid_extension(path);
    tree.has_grids |= file.is_grid;
    tree.has_sounds |= has_sound_extension(path);
  }

  void find_shared_suffixes() {
    std::array<std::set<std::string, std::less<>>, 2> suffixes;  // Indexed by `has_sounds`.
    for (const auto& [root, tree] : trees_) {
      const std::string key = make_directory_key(tree.root);
      for (const std::string_view suffix : list_key_suffixes(key))
        suffixes[tree.has_sounds ? 1 : 0].emplace(suffix);
    }
    for (auto& [root, tree] : trees_) {
      const std::string key = make_directory_key(tree.root);
      for (const std::string_view suffix : list_key_suffixes(key)) {
        if (tree.shared_suffix.empty() && suffixes[tree.has_sounds ? 0 : 1].contains(suffix))
          tree.shared_suffix = suffix;
      }
    }
  }

  // Pairs the unresolved files that have the same `get_key` and stem. Identical stems go first,
  // because `E` and `e` may be different items.
  void pair_by_key(std::string (*get_key)(const CorpusFile&), PairPredicate is_valid = nullptr) {
    for (const bool folds_stem : {false, true}) {
      std::unordered_map<std::string, FileGroup> groups;
      for (CorpusFile& file : files_) {
        if (file.tree == nullptr || file.is_resolved) continue;
        const fs::path& path = file.absolute_path;
        groups[get_key(file) + '/' + (folds_stem ? fold_stem(path) : path.stem().string())].add(
            file);
      }
      for (auto& [key, group] : groups) resolve_group(group, is_valid);
    }
  }

  static void resolve_group(FileGroup& group, PairPredicate is_valid) {
    // A wildcard also gives transcripts such as one.lab, which must not compete with one.wav.
    const auto is_sound = [](const CorpusFile* file) {
      return has_sound_extension(file->absolute_path);
    };
    if (std::ranges::any_of(group.sounds, is_sound))
      std::erase_if(group.sounds, std::not_fn(is_sound));
    if (group.sounds.empty()) return;
    std::erase_if(group.grids, [&](const CorpusFile* grid) {
      return is_valid != nullptr && !is_valid(*group.sounds[0], *grid);
    });
    if (group.grids.empty()) return;

    for (CorpusFile* grid : group.grids) grid->is_resolved = true;
    for (CorpusFile* sound : group.sounds) {
      sound->is_resolved = true;
      sound->grid = group.grids[0]->input.path;
      if (group.grids.size() > 1) {
        sound->input.error_message = std::format("several TextGrids have its name: {} and {}",
                                                 sound->grid, group.grids[1]->input.path);
      } else if (group.sounds.size() > 1) {
        sound->input.error_message =
            std::format("another sound of its name could also belong to {}", sound->grid);
      }
    }
  }

  std::vector<CorpusFile> files_;
  std::unordered_set<std::string> seen_paths_;
  std::unordered_map<std::string, InputTree> trees_;
  std::unordered_map<std::string, DirectoryListing> listings_;
};

}  // namespace

Pairing pair_files(std::span<const std::string> paths) {
  FilePairer pairer;
  for (const std::string& path : paths) pairer.add_argument(path);
  return pairer.finish();
}

std::string find_adjacent_grid(const fs::path& sound) {
  const Pairing pairing = pair_files(std::array{sound.string()});
  const bool is_paired = !pairing.sounds.empty() && pairing.sounds[0].input.error_message.empty();
  return is_paired ? pairing.sounds[0].grid : "";
}

}  // namespace glottis
