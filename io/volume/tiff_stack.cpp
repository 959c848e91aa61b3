#include <map>
#include <set>
#include <utility>

#include "core/scan.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/strided_volume.hpp"
#include "io/volume/tiff_chain.hpp"
#include "io/volume/tiff_description.hpp"
#include "io/volume/tiff_rows.hpp"

namespace spillway::volume {
namespace {

/// A directory of a file.
struct Slice {
  std::filesystem::path file;
  std::uint64_t directory;

  friend bool operator==(const Slice&, const Slice&) = default;
};

/// A stack with a directory for each slice, of whose files one is open at a time.
class TiffStack final : public Volume {
 public:
  TiffStack(TiffFile tiff, std::vector<Slice> slices, const Triple<Index>& shape)
      : tiff_(std::move(tiff)), slices_(std::move(slices)), shape_(shape) {}

  Triple<Index> shape() const override { return shape_; }

  void read(const Block& block, std::span<double> values) override {
    for (Index z = block.z.begin; z < block.z.end; ++z) {
      if (z != current_slice_) {
        turn_to(z);
      }
      for (Index y = block.y.begin; y < block.y.end; ++y) {
        rows_->read(y, values.first(shape_[0]));
        values = values.subspan(shape_[0]);
      }
    }
  }

 private:
  void turn_to(Index z) {
    current_slice_.reset();
    rows_.reset();
    if (slices_[z].file != tiff_.path()) {
      tiff_ = TiffFile(slices_[z].file);
    }
    tiff_.select(slices_[z].directory);
    const TiffPage& page =
        rows_.emplace(tiff_, shape_[2] > 1 ? fmt::format("page {} (z = {})", z + 1, z) : "its page")
            .page();
    if (page.width != shape_[0] || page.height != shape_[1]) {
      refuse(tiff_.path(), "changed while it was being read; run again once it is complete");
    }
    current_slice_ = z;
  }

  TiffFile tiff_;
  std::vector<Slice> slices_;
  Triple<Index> shape_;
  std::optional<Index> current_slice_;
  std::optional<TiffRows> rows_;
};

/// The pages of a file that are not thumbnails.
struct Pages {
  std::vector<std::uint64_t> directories;
  TiffPage first;
  DeclaredStack declared;
};

Pages find_pages(const InputFile& file, TiffFile& tiff,
                 const std::vector<std::uint64_t>& directories, bool described) {
  Pages pages;
  for (const std::uint64_t directory : directories) {
    tiff.select(directory);
    if ((tiff.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) != 0) {
      continue;
    }
    const TiffPage page = prepare_page(tiff);
    const DeclaredStack declared =
        declared_stack(tiff, page, described && pages.directories.empty());
    require_pieces(file, tiff, page);
    if (pages.directories.empty()) {
      pages.first = page;
      pages.declared = declared;
    }
    pages.directories.push_back(directory);
    if (page.width != pages.first.width || page.height != pages.first.height) {
      refuse(file.path(), "page {} is {} x {}, but the first is {} x {}; make all pages one size",
             pages.directories.size(), page.width, page.height, pages.first.width,
             pages.first.height);
    }
    if (declared.images > 1 && declared.storage == Storage::one_directory &&
        directories.size() > 1) {
      refuse(file.path(),
             "holds other pages beside a stack in one directory; save the stack alone");
    }
  }
  if (pages.directories.empty()) {
    refuse(file.path(), "holds only thumbnails; export the image at full resolution");
  }
  return pages;
}

/// Reads the images that follow the current page's samples, as ImageJ writes stacks over 4 GiB.
std::unique_ptr<Volume> open_one_directory(const InputFile& file, const TiffFile& tiff,
                                           const Pages& pages) {
  const TiffPage& page = pages.first;
  const std::optional<Index> offset = plain_array_offset(tiff, page);
  StoredArray array{.type = page.type,
                    .shape = {page.width, page.height, pages.declared.images},
                    .offset = offset.value_or(0)};
  array.type.byte_order = TIFFIsBigEndian(tiff.get()) != 0 ? std::endian::big : std::endian::little;
  require_usable_shape(file.path(), array.shape);
  const Range samples{array.offset, array.offset + array.bytes()};
  if (!offset || samples.contains(static_cast<Index>(pages.directories.front()))) {
    refuse(file.path(),
           "declares {} images in one directory, but they do not follow one another as "
           "uncompressed greyscale; export it again with one page to a slice",
           pages.declared.images);
  }
  return open_strided(file, array);
}

/// The slices where an OME description places them, which may be in other files.
std::vector<Slice> placed_slices(const std::filesystem::path& path, const Pages& own,
                                 FileHeader& header) {
  std::map<std::filesystem::path, std::vector<std::uint64_t>> directories{{path, own.directories}};
  std::vector<Slice> slices;
  std::set<std::filesystem::path> listed;
  Scan scan(own.declared.images);
  for (const PageAddress& address : own.declared.slices) {
    if (!directories.contains(address.file)) {
      if (std::error_code absent; !std::filesystem::exists(address.file, absent)) {
        refuse(path, "is one of several OME files, and {} is missing; put them all in one folder",
               address.file.filename().string());
      }
      const InputFile file(address.file);
      const std::vector<std::uint64_t> chain = tiff_directories(file);
      TiffFile tiff(address.file);
      Pages other = find_pages(file, tiff, chain, false);
      if (other.first.width != own.first.width || other.first.height != own.first.height) {
        refuse(address.file, "has pages of another size than {}; export the set again",
               path.filename().string());
      }
      directories[address.file] = std::move(other.directories);
    }
    if (listed.insert(address.file).second) {
      header.files.push_back(address.file);
    }
    const std::vector<std::uint64_t>& pages = directories[address.file];
    if (address.page >= std::ssize(pages)) {
      refuse(address.file, "should have page {}, but its page count is {}; copy or export it again",
             address.page + 1, pages.size());
    }
    slices.push_back({address.file, pages[address.page]});
    scan.advance(1);
  }
  return slices;
}

OpenedFile open_pages(const std::filesystem::path& path, bool in_stored_order) {
  const InputFile file(path);
  const std::vector<std::uint64_t> directories = tiff_directories(file);
  TiffFile tiff(path);
  const Pages pages = find_pages(file, tiff, directories, true);
  const DeclaredStack& declared = pages.declared;
  FileHeader header = declared.header;
  header.is_in_set = std::ranges::any_of(declared.slices,
                                         [&](const PageAddress& one) { return one.file != path; });
  if (declared.images > 1 && declared.storage != Storage::pages && directories.size() == 1) {
    return {open_one_directory(file, tiff, pages), header};
  }
  std::vector<Slice> slices;
  slices.reserve(pages.directories.size());
  for (const std::uint64_t directory : pages.directories) {
    slices.push_back({path, directory});
  }
  const Index count = std::ssize(slices);
  if (declared.slices.empty() &&
      (count < declared.images || (count > declared.images && !declared.allows_more_pages))) {
    refuse(path, "declares {} images, but its page count is {}; copy or export it again",
           declared.images, count);
  }
  if (declared.slices.size() > 1 && !in_stored_order) {
    const std::vector<Slice> stored = std::exchange(slices, placed_slices(path, pages, header));
    header.rearranges = slices != stored;
  }
  const Triple<Index> shape{pages.first.width, pages.first.height, std::ssize(slices)};
  require_usable_shape(path, shape);
  return {std::make_unique<TiffStack>(std::move(tiff), std::move(slices), shape), header};
}

}  // namespace

OpenedFile open_tiff(const VolumeFile& request) {
  return open_pages(request.file, request.in_stored_order);
}

OpenedFile open_tiff_slice(const std::filesystem::path& path) {
  return open_pages(path, true);
}

}  // namespace spillway::volume
