//===- Properties.cpp - From VHLO's properties to attributes --------------===//

#include "passes/stablehlo/Format/Properties.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::stablehlo::bytecode {

namespace {
enum class Form { Same, Array, Symbol, Symbols, Unit };

/// A property means the same in every op that has it.
struct Rule {
  StringLiteral name;
  Form form;
  /// It is left out if it is this attribute, or a list of only this one. The
  /// empty text stands for any empty value.
  const char *usual = nullptr;
};

/// An attribute whose fields VHLO stores as properties of their own. An op has
/// it if it has the first. Older versions lack some of the others.
struct Record {
  StringLiteral name, opening, fields;
};
} // namespace

static constexpr Rule rules[] = {
    {"api_version", Form::Same, "1 : i32"},
    {"arg_attrs", Form::Same, ""},
    {"backend_config", Form::Same, ""},
    {"base_dilations", Form::Array, "1"},
    {"broadcast_dimensions", Form::Array},
    {"broadcast_sizes", Form::Array},
    {"called_computations", Form::Symbols, ""},
    {"callee", Form::Symbol},
    {"compare_type", Form::Same, "#stablehlo<comparison_type NOTYPE>"},
    {"composite_attributes", Form::Same, ""},
    {"decomposition", Form::Symbol},
    {"dimension", Form::Same, "-1"},
    {"dimensions", Form::Array},
    {"edge_padding_high", Form::Array},
    {"edge_padding_low", Form::Array},
    {"fft_length", Form::Array},
    {"has_dynamic_root", Form::Unit, "false"},
    {"has_side_effect", Form::Same, "false"},
    {"indices_are_sorted", Form::Same, "false"},
    {"infeed_config", Form::Same, ""},
    {"interior_padding", Form::Array},
    {"is_host_transfer", Form::Same, "false"},
    {"is_stable", Form::Same, "false"},
    {"known_expanding_dimensions", Form::Array, ""},
    {"known_nonexpanding_dimensions", Form::Array, ""},
    {"layout", Form::Same, ""},
    {"lhs_dilation", Form::Array, "1"},
    {"limit_indices", Form::Array},
    {"outfeed_config", Form::Same, ""},
    {"output_operand_aliases", Form::Same, ""},
    {"padding", Form::Same, "0"},
    {"permutation", Form::Array},
    {"precision_config", Form::Same, "#stablehlo<precision DEFAULT>"},
    {"res_attrs", Form::Same, ""},
    {"result_accuracy", Form::Same,
     "#stablehlo.result_accuracy<mode = "
     "#stablehlo.result_accuracy_mode<DEFAULT>>"},
    {"result_tilings", Form::Same, ""},
    {"rhs_dilation", Form::Array, "1"},
    {"slice_sizes", Form::Array},
    {"start_indices", Form::Array},
    {"strides", Form::Array},
    {"sym_visibility", Form::Same, ""},
    {"unique_indices", Form::Same, "false"},
    {"use_global_device_ids", Form::Unit, "false"},
    {"version", Form::Same, "0"},
    {"window_dilations", Form::Array, "1"},
    {"window_dimensions", Form::Array},
    {"window_reversal", Form::Array, "false"},
    {"window_strides", Form::Array, "1"},
};

static constexpr Record records[] = {
    {"algorithm", "dot_algorithm<",
     "lhs_precision_type rhs_precision_type accumulation_type "
     "lhs_component_count rhs_component_count num_primitive_operations "
     "allow_imprecise_accumulation"},
    {"dimension_numbers", "conv<raw ",
     "input_batch_dimension input_feature_dimension input_spatial_dimensions "
     "kernel_input_feature_dimension kernel_output_feature_dimension "
     "kernel_spatial_dimensions output_batch_dimension "
     "output_feature_dimension output_spatial_dimensions"},
    {"dimension_numbers", "gather<",
     "offset_dims collapsed_slice_dims operand_batching_dims "
     "start_indices_batching_dims start_index_map index_vector_dim"},
    {"dot_dimension_numbers", "dot<",
     "lhs_batching_dimensions rhs_batching_dimensions "
     "lhs_contracting_dimensions rhs_contracting_dimensions"},
    {"scatter_dimension_numbers", "scatter<",
     "update_window_dims inserted_window_dims input_batching_dims "
     "scatter_indices_batching_dims scatter_dims_to_operand_dims "
     "index_vector_dim"},
};

static bool isEmpty(Attribute value) {
  return TypeSwitch<Attribute, bool>(value)
      .Case<ArrayAttr, DenseElementsAttr, DictionaryAttr, StringAttr>(
          [](auto list) { return list.empty(); })
      .Default(false);
}

static bool isUsual(Attribute value, const Rule &rule, Entries &entries) {
  if (!rule.usual || !*rule.usual)
    return rule.usual && isEmpty(value);
  Attribute usual = entries.parseAttribute(rule.usual);
  if (auto array = dyn_cast<ArrayAttr>(value))
    return entries.progress.spend(array.size()) &&
           llvm::all_of(array, [&](Attribute item) { return item == usual; });
  if (auto tensor = dyn_cast<DenseIntElementsAttr>(value))
    return tensor.isSplat() && !tensor.empty() &&
           tensor.getSplatValue<Attribute>() == usual;
  return value == usual;
}

/// Null unless `value` is a tensor of i64 or of i1.
static Attribute makeArray(Attribute value, Progress &progress) {
  auto tensor = dyn_cast<DenseIntElementsAttr>(value);
  if (!tensor || !progress.spend(8 * tensor.size()))
    return {};
  Builder builder(value.getContext());
  if (tensor.getElementType().isSignlessInteger(1))
    return builder.getDenseBoolArrayAttr(
        llvm::to_vector(tensor.getValues<bool>()));
  if (tensor.getElementType().isSignlessInteger(64))
    return builder.getDenseI64ArrayAttr(
        llvm::to_vector(tensor.getValues<int64_t>()));
  return {};
}

static Attribute makeSymbol(Attribute value) {
  auto name = dyn_cast<StringAttr>(value);
  return name && !name.empty() ? FlatSymbolRefAttr::get(name) : Attribute();
}

static Attribute makeSymbols(Attribute value, Progress &progress) {
  auto names = dyn_cast<ArrayAttr>(value);
  if (!names || !progress.spend(8 * names.size()))
    return {};
  auto symbols = llvm::map_to_vector(names, makeSymbol);
  if (llvm::is_contained(symbols, Attribute()))
    return {};
  return ArrayAttr::get(value.getContext(), symbols);
}

/// Null if `value` is of the wrong kind.
static Attribute convert(Attribute value, Form form, Progress &progress) {
  switch (form) {
  case Form::Same:
    return value;
  case Form::Array:
    return makeArray(value, progress);
  case Form::Symbol:
    return makeSymbol(value);
  case Form::Symbols:
    return makeSymbols(value, progress);
  case Form::Unit:
    return isa<BoolAttr>(value) ? UnitAttr::get(value.getContext()) : nullptr;
  }
  llvm_unreachable("every form is handled");
}

static void printField(raw_ostream &out, Attribute value, Progress &progress) {
  if (auto list =
          dyn_cast_if_present<DenseI64ArrayAttr>(makeArray(value, progress)))
    list.print(out);
  else if (auto type = dyn_cast<TypeAttr>(value);
           type && type.getValue().isIntOrFloat())
    out << type.getValue();
  else if (progress.require(isa<IntegerAttr>(value), "a field is malformed"))
    value.print(out, /*elideType=*/true);
}

/// Replaces the fields of `record` with it, if the op has them.
static void gather(const Record &record, NamedAttrList &properties,
                   Entries &entries) {
  if (!properties.get(record.fields.split(' ').first))
    return;
  std::string fields;
  llvm::raw_string_ostream out(fields);
  llvm::ListSeparator comma;
  for (StringRef name : llvm::split(record.fields, ' ')) {
    Attribute value = properties.erase(name);
    // The fields of an absent record are the type `none`.
    if (!value || value == TypeAttr::get(NoneType::get(entries.context)))
      continue;
    out << comma << name << " = ";
    printField(out, value, entries.progress);
  }
  if (fields.empty())
    return;
  if (Attribute whole = entries.parseAttribute(Twine("#stablehlo.") +
                                               record.opening + fields + ">"))
    properties.set(record.name, whole);
}

/// Collectives have no type of channel, and 0 for no channel.
static void gatherChannel(NamedAttrList &properties, Entries &entries) {
  Attribute id = properties.erase("channel_id");
  if (!id)
    return;
  Attribute type = properties.erase("channel_type");
  Attribute zero = entries.parseAttribute("0");
  if (!type && id == zero)
    return;
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "#stablehlo.channel_handle<handle = ";
  printField(out, id, entries.progress);
  out << ", type = ";
  if (type)
    printField(out, type, entries.progress);
  else
    out << 0;
  if (Attribute handle = entries.parseAttribute(text + ">"))
    properties.set("channel_handle", handle);
}

/// The defaults that depend on the op, or on another property.
static void dropParticularDefaults(StringRef op, NamedAttrList &properties) {
  // An operand has always overridden it.
  if (op == "stablehlo.dynamic_conv")
    properties.erase("padding");
  if (op == "stablehlo.custom_call" &&
      isEmpty(properties.get("operand_layouts")) &&
      isEmpty(properties.get("result_layouts"))) {
    properties.erase("operand_layouts");
    properties.erase("result_layouts");
  }
  if (Attribute pairs = properties.get("source_target_pairs");
      pairs && isEmpty(pairs) && op != "stablehlo.collective_permute")
    properties.erase("source_target_pairs");
}

NamedAttrList convertProperties(const Operator &op, NamedAttrList properties,
                                Entries &entries) {
  if (properties.empty())
    return properties;
  dropParticularDefaults(op.name, properties);
  gatherChannel(properties, entries);
  for (const Record &record : records)
    gather(record, properties, entries);

  NamedAttrList attributes;
  for (NamedAttribute property : properties) {
    Attribute value = property.getValue();
    const Rule *rule = llvm::find_if(rules, [&](const Rule &known) {
      return known.name == property.getName().getValue();
    });
    if (rule != std::end(rules)) {
      if (isUsual(value, *rule, entries))
        continue;
      value = convert(value, rule->form, entries.progress);
    }
    if (entries.progress.require(static_cast<bool>(value),
                                 "'" + property.getName().getValue() + "' of " +
                                     op.name + " is malformed"))
      attributes.append(property.getName(), value);
  }
  return attributes;
}

} // namespace mlird::stablehlo::bytecode
