// What the compiler claims to be, in the words of the catalog's dependencies. Nothing else selects cases.

const always = () => true;
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);

const CLAIMS = {
  spec: (versions) => versions.split(" ").some(oneOf("XSLT10+", "XSLT20+", "XSLT30", "XSLT30+")),
  feature: oneOf(
    "backwards_compatibility",
    "built_in_derived_types",
    "disabling_output_escaping",
    "dtd",
    "dynamic_evaluation",
    "higher_order_functions",
    "HTML4",
    "HTML5",
    "namespace_axis",
    "serialization",
    "XPath_3.1",
    "XSD_1.1",
  ),
  additional_normalization_form: always,
  combinations_for_numbering: always,
  default_calendar_in_date_formatting_functions: oneOf("AD"),
  default_html_version: oneOf("5"),
  default_language_for_numbering: oneOf("en"),
  default_output_encoding: oneOf("UTF-8"),
  detect_accumulator_cycles: always,
  enable_assertions: always,
  ignore_doc_failure: always,
  languages_for_numbering: oneOf("en"),
  maximum_number_of_decimal_digits: always,
  "on-multiple-match": oneOf("recover"),
  package_version_resolution: oneOf("highest_version", "unspecified"),
  recognize_id_as_uri_fragment: always,
  supported_calendars_in_date_formatting_functions: oneOf("AD", "ISO"),
  "unicode-version": oneOf(process.versions.unicode),
  unparsed_text_encoding: always,
  year_component_values: always,
};

/** The first dependency that rules a case out, if one does. Those of the kinds in `waived` rule out nothing. */
export function unmetDependency({ dependencies }, waived = []) {
  return dependencies
    .toSorted((a, b) => Number(b.kind === "spec") - Number(a.kind === "spec"))
    .find(({ kind, value, wanted }) => !waived.includes(kind) && (CLAIMS[kind]?.(value) ?? false) !== wanted);
}
