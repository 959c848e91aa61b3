#include <minizip/unzip.h>

#include "io/volume/array_axes.hpp"
#include "io/volume/deflated_volume.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/npy_header.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

struct ZipMember {
  std::string name;  ///< Without ".npy".
  unz_file_info64 info;
  unz64_file_pos position;
};

class ZipArchive {
 public:
  explicit ZipArchive(const std::filesystem::path& path)
      : path_(path), zip_(unzOpen64(path.c_str()), unzClose) {
    check(zip_ ? UNZ_OK : UNZ_BADZIPFILE);
  }

  std::vector<ZipMember> arrays() const {
    constexpr std::string_view ending = ".npy";
    std::vector<ZipMember> found;
    for (int status = unzGoToFirstFile(zip_.get()); status != UNZ_END_OF_LIST_OF_FILE;
         status = unzGoToNextFile(zip_.get())) {
      check(status);
      ZipMember member{};
      std::array<char, 1024> name{};
      check(unzGetCurrentFileInfo64(zip_.get(), &member.info, name.data(), name.size() - 1, nullptr,
                                    0, nullptr, 0));
      check(unzGetFilePos64(zip_.get(), &member.position));
      if (member.name = name.data(); member.name.ends_with(ending)) {
        member.name.resize(member.name.size() - ending.size());
        found.push_back(member);
      }
    }
    return found;
  }

  /// Where its bytes start in the file.
  Index offset_of(const ZipMember& member) const {
    check(unzGoToFilePos64(zip_.get(), &member.position));
    check(unzOpenCurrentFile(zip_.get()));
    return static_cast<Index>(unzGetCurrentFileZStreamPos64(zip_.get()));
  }

 private:
  void check(int status) const {
    if (status != UNZ_OK) {
      refuse(path_, "is not a whole NumPy archive; copy it again, or write it with numpy.savez");
    }
  }

  std::filesystem::path path_;
  std::unique_ptr<void, int (*)(unzFile)> zip_;
};

ZipMember choose_member(const VolumeFile& request, const std::vector<ZipMember>& members) {
  std::vector<std::string> names;
  for (const ZipMember& member : members) {
    if (request.dataset ? request.dataset == member.name || request.dataset == member.name + ".npy"
                        : members.size() == 1) {
      return member;
    }
    names.push_back(member.name);
  }
  refuse_with_datasets(request, names);
}

}  // namespace

OpenedFile open_npy(const VolumeFile& request) {
  const InputFile file(request.file);
  return {open_strided(
      file, read_npy_header(file.path(), file.size(), std::bind_front(&InputFile::read, &file)))};
}

OpenedFile open_npz(const VolumeFile& request) {
  const ZipArchive archive(request.file);
  const ZipMember member = choose_member(request, archive.arrays());
  const bool deflated = member.info.compression_method == Z_DEFLATED;
  if ((member.info.flag & 1U) != 0 || (!deflated && member.info.compression_method != 0)) {
    refuse(request.file,
           "is encrypted, or packed by another method than Deflate; write it with "
           "numpy.savez or numpy.savez_compressed");
  }
  const InputFile file(request.file);
  const Index offset = archive.offset_of(member);
  file.require_bytes(offset, member.info.compressed_size);
  const auto bytes = static_cast<Index>(member.info.uncompressed_size);
  if (deflated) {
    Inflater stream(request.file, offset, member.info.crc);
    const StoredArray array =
        read_npy_header(request.file, bytes, std::bind_front(&Inflater::read_text, &stream));
    return {open_deflated(std::move(stream), array)};
  }
  StoredArray array = read_npy_header(
      request.file, bytes, [&](Index at, Index count) { return file.read(offset + at, count); });
  array.offset += offset;
  array.checksum = {{offset, offset + bytes}, member.info.crc};
  return {open_strided(file, array)};
}

}  // namespace spillway::volume
