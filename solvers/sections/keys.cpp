#include "solvers/sections/keys.hpp"

#include "solvers/sections/boundary.hpp"

namespace spillway::schema {
namespace {

Schema number_or_triple() {
  return either({number(), triple()});
}

const Schema& volume_file() {
  static const Schema keys = table({
      {"file", text(), "A file, a folder of slices, or a pattern such as `slices/*.tif`",
       "Required"},
      {"dataset", text(), "HDF5, NetCDF, MATLAB and `.npz`: the array, if there are several"},
      {"type", text(),
       "Raw files need it: `uint8` to `uint64`, `int8` to `int64`, `float16`, `float32` or "
       "`float64`. SEG-Y takes `ibm` and `ieee` too",
       "For SEG-Y, the binary header's"},
      {"shape", list(integer(), 3), "Raw files need it: `[nx, ny, nz]`"},
      {"order", text(), "Raw: the axes, slowest first", R"(`"zyx"`)"},
      {"endian", text(),
       R"(Raw and SEG-Y: `"little"` or `"big"`. Without it, a raw file that makes sense only as )"
       "big-endian is refused; one with only a few values may pass either way",
       "Little; for SEG-Y, the one that gives a known format"},
      {"offset", integer(), "Raw: bytes of header to skip", "0"},
      {"inline_byte", integer(),
       "SEG-Y: where trace headers keep the inline number, in four bytes counted from 1", "189"},
      {"crossline_byte", integer(), "The same for the crossline number", "193"},
      {"x_byte", integer(), "The same for the X coordinate",
       "The first of 181, 81 and 73 that varies"},
      {"y_byte", integer(), "The same for the Y coordinate", "4 more than `x_byte`"},
  });
  return keys;
}

Key threshold() {
  return {"threshold", either({number(), list(number()), choice({"otsu"})}),
          "Values below this number become 0, and the others 1. A rising list gives the classes 0, "
          "1, 2 and so on. Otsu's method finds one number itself"};
}

Key image_formula() {
  return {"formula", number_or_formula(),
          "The voxel values from `x`, `y` and `z`, in place of a file. It needs `grid.shape`, and "
          "takes no other key but `threshold`"};
}

const Schema& points_file() {
  static const Schema keys =
      table({{"file", text(), "A table with a row for each point", "Required"},
             {"columns", element_columns(), "The file's own headings"},
             {"scale", number_or_triple(), "Metres in the file's unit", "1"},
             {"offset", number_or_triple(), "Metres, added after that", "0"}})
          .titled("points-file", "Points from [a table](tables.md)");
  return keys;
}

}  // namespace

const Schema& grid() {
  static const Schema keys = table({
      {"shape", list(integer(), 3),
       "Cells. An axis of one cell is left out of the equation, which gives 2D and 1D. At most "
       "2^31 in a [plane](memory.md#the-axis-that-streams) and 2^50 in all",
       "From a file"},
      {"spacing", number_or_triple(), "Metres", "[From a file](input-files.md#where-a-field-lies)"},
      {"origin", triple(), "The low corner", "`[0, 0, 0]`, or from the file that gives the shape"},
      {"precision", choice({"float32", "float64"}),
       "Waves of all kinds take float32 but for very short steps, and conduction and "
       "flow take float64",
       "float32 [where that is enough](heat.md#precision)"},
  });
  return keys;
}

const Schema& time() {
  static const Schema keys = table({
      {"end", number(), "Seconds. Give this or `steps`"},
      {"steps", integer(), "A count up to 10^12"},
      {"dt", number(),
       "Seconds. An unstable step is refused, with the limit. `[pde]` requires one, and [only "
       "warns](pde.md#the-step)",
       "A stable step"},
  });
  return keys;
}

const Schema& receivers() {
  static const Schema keys = points().with({
      {"fields", either({list(text()), text()}), "The names of those to record",
       "The equation's main ones"},
      {"interval", number(),
       "Seconds between samples, with no filtering. The automatic step divides it, and a "
       "`time.dt` must",
       "Every step"},
      {"names", list(text()),
       "One for each point. Heat then [tabulates and draws them](heat-parts.md#answers)"},
  });
  return keys;
}

const Schema& field_file() {
  static const Schema keys =
      volume_file()
          .with(
              {{"spacing", number_or_triple(),
                "Metres. With this key, the file's own origin is not used either",
                "The file's own, or else the grid's"},
               {"origin", triple(), "Its low corner; for waves, its first sample",
                "The file's own, or else the grid's"},
               {"scale", number(), "A factor on its values, such as 1000 for km/s", "1"},
               {"formula", number_or_formula(),
                R"(The field from `value`, `x`, `y` and `z`, after `scale`: `"1500 + 0.75 * value"`)",
                R"(`"value"`)"}})
          .titled("field-file", "A field from [an input file](input-files.md)");
  return keys;
}

Schema field() {
  return either({number_or_formula(), field_file()});
}

const Schema& history_file() {
  static const Schema keys =
      table({{"file", text(),
              "For a `source`, its name must end in `.csv`, `.tsv` or `.txt`, since any other is a "
              "field",
              "Required"},
             {"columns",
              table({{"time", text(), "The heading of the times", "`time` or `t`"},
                     {"value", text(), "The heading of the values",
                      "`value`, `power`, `factor`, `source`, `flux`, `temperature`, `ambient`, "
                      "`coefficient` or `emissivity`"}}),
              "The file's own headings"},
             {"scale", number(), "A factor on the values", "1"},
             {"time_scale", number(), "A factor on the times, to seconds", "1"}})
          .titled("history-file", "[A table of times and values](tables.md#histories)");
  return keys;
}

Schema history() {
  return either({number_or_formula(), history_file()});
}

const Schema& points() {
  static const Schema keys = table({
      {"position", triple(),
       "One [point](decks.md#points). Give at least one of this, `positions`, `line` and `plane`"},
      {"positions", either({list(triple()), text(), points_file()}),
       "Several points, or the name of a table of them"},
      {"line",
       table({{"start", triple(), "The first point"},
              {"end", triple(), "The last point"},
              {"count", integer(), "How many there are"}})
           .titled("line", "Evenly spaced points"),
       "Points along a line"},
      {"plane",
       table({{"start", triple(), "The first point"},
              {"first_end", triple(), "The end of the side along which points are numbered first"},
              {"second_end", triple(), "The end of the other side"},
              {"count", list(integer(), 2), "How many lie along each side"}})
           .titled("plane", "A lattice of points"),
       "Points over a parallelogram"},
  });
  return keys;
}

const Schema& receiver_columns() {
  static const Schema keys = table({{"x", text(), "The heading of x"},
                                    {"y", text(), "The heading of y"},
                                    {"z", text(), "The heading of z"},
                                    {"name", text(), "The heading of the names"}});
  return keys;
}

const Schema& source_columns() {
  static const Schema keys =
      receiver_columns().with({{"delay", text(), "The heading of sources' delays"},
                               {"amplitude", text(), "The heading of sources' amplitudes"}});
  return keys;
}

const Schema& element_columns() {
  static const Schema keys = source_columns().with(
      {{"normal_x", text(), "The heading of [an element's](ultrasound.md#bowls-and-discs) normal"},
       {"normal_y", text(), "The same along y"},
       {"normal_z", text(), "The same along z"}});
  return keys;
}

Schema face(const std::vector<Schema>& kinds) {
  Schema any = either(kinds);
  any.parts.insert(any.parts.begin(), choice(any.types()));
  return any;
}

Schema periodic_face() {
  return of_type("periodic", "On both faces of an axis", {});
}

Schema boundary(const Schema& any_face) {
  Schema keys = table({{"all", any_face, "Every face that is not given below"}});
  for (const std::string_view name : face_names) {
    keys.keys.push_back({name, any_face, "One face"});
  }
  return keys;
}

const Schema& crop() {
  static const Schema keys =
      table({{"x", list(integer(), 2), "`[start, stop]`, from 0 and without `stop`", "All"},
             {"y", list(integer(), 2), "The same along y", "All"},
             {"z", list(integer(), 2), "The same along z", "All"}})
          .titled("crop", "A box of cells");
  return keys;
}

const Schema& image() {
  static const Schema keys = volume_file().with({
      {"crop", crop(),
       "In the file's voxels. Only that part is read, and it starts at `grid.origin`"},
      {"repeat", list(integer(), 3), "Mirrored copies along each axis, after `crop`",
       "`[1, 1, 1]`"},
      threshold(),
      image_formula(),
  });
  return keys;
}

const Schema& formula_image() {
  static const Schema keys = table({image_formula(), threshold()});
  return keys;
}

const Schema& material() {
  static const Schema keys = table({
      {"name", text(), "For shapes, pictures and the summary"},
      {"value", number(),
       "Its voxel value after any threshold. Every value in the image needs exactly one material. "
       "One that only shapes use needs none"},
      {"values", list(number(), 2), "A range in place of that, with both ends"},
  });
  return keys;
}

const Schema& solids() {
  static const Schema keys = table({
      {"box", table({{"min", triple(), "The low corner"}, {"max", triple(), "The high corner"}}),
       "It holds its low faces but not its high ones, so that boxes which meet share no cell"},
      {"sphere",
       table({{"centre", triple(), "Its middle"},
              {"center", triple(), "The same as `centre`"},
              {"radius", number(), "Metres"}}),
       "It holds its surface too"},
      {"cylinder",
       table({{"start", triple(), "The middle of one end"},
              {"end", triple(), "The middle of the other"},
              {"radius", number(), "Metres"}}),
       "It holds its side, and the end at `start`"},
      {"where", number_or_formula(),
       R"(The points at which a formula such as `"z > x^2"` is not 0)"},
      {"mesh",
       table({{"file", text(), "A binary or text STL file", "Required"},
              {"scale", number(), "Metres in the file's unit", "1"},
              {"offset", triple(), "Metres, added after that", "`[0, 0, 0]`"}}),
       "What [a mesh](materials.md#meshes) encloses"},
  });
  return keys;
}

const Schema& shape() {
  static const Schema keys =
      table({{"material", text(), "A material's name. Give just one of the other keys"}})
          .with(solids().keys);
  return keys;
}

Key boundary_section(const Schema& keys) {
  return {"boundary", keys, "What happens at the grid's faces"};
}

Key time_section(const Schema& keys) {
  return {"time", keys, "How long the run lasts"};
}

Key receivers_section(const Schema& keys) {
  return {"receivers", keys, "Points at which traces are recorded"};
}

Keys material_sections(const Keys& properties) {
  return {{"image", image(), "A scan or a formula that [places the materials](materials.md)"},
          {"material", list(material().with(properties)), "Up to 256 [materials](materials.md)"},
          {"shape", list(shape()),
           "[Shapes](materials.md#shape), painted in order over the image or the first material"}};
}

}  // namespace spillway::schema
