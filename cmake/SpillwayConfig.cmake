# For find_package(Spillway): the program as Spillway::spillway, and spillway_add_test.

include("${CMAKE_CURRENT_LIST_DIR}/SpillwayTargets.cmake")

# spillway_add_test(NAME name DECK deck REFERENCE file-or-folder
#                   [OUTPUT final.h5] [TOLERANCE x] [OVERRIDES key=value ...])
#
# Adds the test `name.run`, which runs the deck, and one that compares its OUTPUT with the
# reference, called `name`. For a folder, each output in it gets a test `name.file`.
function(spillway_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;DECK;REFERENCE;OUTPUT;TOLERANCE" OVERRIDES)
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_DECK OR NOT DEFINED arg_REFERENCE
     OR DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "spillway_add_test needs NAME, DECK and REFERENCE, and takes OUTPUT, "
                        "TOLERANCE and OVERRIDES, each with a value; it was given: ${ARGV}")
  endif()
  get_filename_component(deck "${arg_DECK}" ABSOLUTE)
  get_filename_component(reference "${arg_REFERENCE}" ABSOLUTE)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}.out")
  cmake_path(IS_PREFIX folder "${reference}" NORMALIZE overwritten)
  if(overwritten)
    message(FATAL_ERROR "${arg_NAME} writes to ${folder}; keep its REFERENCE elsewhere")
  endif()
  file(MAKE_DIRECTORY "${folder}")

  add_test(NAME "${arg_NAME}.run" WORKING_DIRECTORY "${folder}"
           COMMAND Spillway::spillway run "${deck}" ${arg_OVERRIDES} output.directory=. --overwrite)
  # A run takes all of the GPU's free memory and all cores.
  set_tests_properties("${arg_NAME}.run" PROPERTIES
                       FIXTURES_SETUP "${arg_NAME}" RESOURCE_LOCK spillway)

  if(IS_DIRECTORY "${reference}")
    file(GLOB outputs RELATIVE "${reference}" CONFIGURE_DEPENDS "${reference}/*.h5")
    list(FILTER outputs EXCLUDE REGEX "^checkpoint_")
    if(NOT outputs OR DEFINED arg_OUTPUT)
      message(FATAL_ERROR "${reference} is a folder, so it must hold outputs and take no OUTPUT")
    endif()
    foreach(output IN LISTS outputs)
      _spillway_add_comparison("${arg_NAME}.${output}" "${output}" "${reference}/${output}")
    endforeach()
  elseif(DEFINED arg_OUTPUT)
    _spillway_add_comparison("${arg_NAME}" "${arg_OUTPUT}" "${reference}")
  else()
    _spillway_add_comparison("${arg_NAME}" final.h5 "${reference}")
  endif()
endfunction()

# Sees its caller's `folder` and arguments.
function(_spillway_add_comparison name output expected)
  set(tolerance "")
  if(DEFINED arg_TOLERANCE)
    set(tolerance "--tolerance=${arg_TOLERANCE}")
  endif()
  add_test(NAME "${name}"
           COMMAND Spillway::spillway compare "${folder}/${output}" "${expected}" ${tolerance})
  set_tests_properties("${name}" PROPERTIES FIXTURES_REQUIRED "${arg_NAME}")
endfunction()
