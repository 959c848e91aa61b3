#pragma once

#include "io/deck/schema.hpp"

// The keys that several equations take.
namespace spillway::schema {

const Schema& grid();
const Schema& time();
const Schema& receivers();

const Schema& field_file();
/// A number, a formula or a file.
Schema field();
const Schema& history_file();
/// A number, a formula in t, or a table of times and values.
Schema history();

const Schema& points();
/// The headings that a file of points may have, for receivers, point sources and surfaces.
const Schema& receiver_columns();
const Schema& source_columns();
const Schema& element_columns();

/// A face's type alone, or one of `kinds`, which `of_type` makes. The first is the default.
Schema face(const std::vector<Schema>& kinds);
Schema periodic_face();
Schema boundary(const Schema& any_face);

const Schema& crop();
const Schema& image();
const Schema& formula_image();
/// The keys of a [[material]] that every equation has.
const Schema& material();
/// One of these gives a [[shape]] its place.
const Schema& solids();
const Schema& shape();

Key boundary_section(const Schema& keys);
Key time_section(const Schema& keys);
Key receivers_section(const Schema& keys);
/// The sections [image], [[material]] and [[shape]], for materials with these `properties` too.
Keys material_sections(const Keys& properties);

}  // namespace spillway::schema
