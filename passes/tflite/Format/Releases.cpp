//===- Releases.cpp - Which TFLite release runs an op's version -----------===//

#include "passes/tflite/Format/Releases.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mlird::tflite::file {

/// Kinds of ops, and the release that brought each of their versions from 1 on.
static constexpr std::pair<StringLiteral, StringLiteral> releases[] = {
    // clang-format off
    {"abs", "1.13 2.4 2.5 2.6 2.12"},
    {"add", "1.5 1.14 2.4 2.6 2.13 2.23"},
    {"add_n ceil elu matrix_diag matrix_set_diag rank reverse_sequence round "
     "unique",
     "1.14"},
    {"arg_max arg_min", "1.9 1.14 2.9"},
    {"assign_variable read_variable var_handle", "2.6"},
    {"atan2 relu_0_to_1 unsorted_segment_max unsorted_segment_prod "
     "unsorted_segment_sum",
     "2.10"},
    {"average_pool_2d max_pool_2d", "1.5 1.14 2.3"},
    {"batch_matmul", "2.3 2.3 2.4 2.5"},
    {"batch_to_space_nd space_to_batch_nd", "1.6 1.14 2.3 2.12"},
    {"bitcast bitwise_xor right_shift", "2.13"},
    {"broadcast_args conv_3d_transpose reduce_all", "2.6"},
    {"broadcast_to", "2.5 2.5 2.5 2.23"},
    {"cast", "1.5 2.7 2.8 2.9 2.12 2.15 2.17 2.21 2.23"},
    {"call_once complex_abs conv_3d imag real rfft2d", "2.5"},
    {"concatenation", "1.5 1.14 2.3 2.14 2.21 2.23 2.23"},
    {"conv_2d", "1.5 1.14 1.14 2.3 2.4 2.9 2.11 2.15"},
    {"cos", "1.14 2.23"},
    {"cumsum", "2.4"},
    {"depth_to_space", "2.1 2.5"},
    {"depthwise_conv_2d", "1.5 1.12 1.14 2.2 2.3 2.3 2.11"},
    {"dequantize", "1.13.1 1.14 1.15 2.2 2.7 2.18 2.21 2.22 2.23"},
    {"div", "1.6 2.3"},
    {"dynamic_update_slice", "2.9 2.17 2.19 2.20 2.21 2.22"},
    {"embedding_lookup", "1.13 1.14 1.14 2.18 2.21"},
    {"equal", "1.14 1.14 2.3 2.13 2.21"},
    {"exp", "1.7 2.12"},
    {"expand_dims pow shape", "1.10"},
    {"fake_quant", "1.5 1.10"},
    {"fill", "1.13 2.3 2.5 2.12 2.23"},
    {"floor neg", "1.9"},
    {"floor_div greater_equal less", "1.14 1.14 2.13"},
    {"floor_mod", "1.13 2.13"},
    {"fully_connected",
     "1.5 1.10 1.14 1.14 2.0 2.1 2.3 2.3 2.3 2.11 2.15 2.17 2.18 2.21"},
    {"gather", "1.6 1.14 1.15 2.4 2.5 2.13 2.15 2.23"},
    {"gather_nd", "1.14 2.3 2.5 2.13 2.16 2.23"},
    {"gelu", "2.9 2.9 2.23"},
    {"greater less_equal log_softmax", "1.14 1.14"},
    {"hard_swish if while", "1.15"},
    {"l2_normalization space_to_depth", "1.5 1.14"},
    {"leaky_relu", "1.13.1 2.3"},
    {"local_response_normalization relu_n1_to_1 reshape", "1.5"},
    {"log", "1.14 2.15"},
    {"logical_and logical_not logical_or one_hot reduce_any", "1.11"},
    {"logistic tanh unidirectional_sequence_rnn", "1.14 1.14 2.3"},
    {"maximum minimum", "1.14 1.14 2.3 2.3"},
    {"mean", "1.6 1.14 2.4"},
    {"mirror_pad", "1.13.1 2.3 2.12"},
    {"mul", "1.5 1.14 1.15 2.3 2.6 2.11 2.13 2.23"},
    {"multinomial random_standard_normal random_uniform", "2.8"},
    {"non_max_suppression_v4 non_max_suppression_v5 scatter_nd", "2.1"},
    {"not_equal", "1.14 1.14 2.3 2.21"},
    {"pack", "1.11 1.14 2.3 2.13 2.23"},
    {"pad", "1.5 1.14 2.4 2.6 2.20 2.23"},
    {"padv2", "1.9 1.14 2.4 2.6 2.20 2.23"},
    {"prelu", "1.8"},
    {"quantize", "1.14 1.15 2.7 2.21 2.21 2.21"},
    {"range", "1.13 2.14"},
    {"reduce_max reduce_min", "1.11 1.14 2.5"},
    {"reduce_prod", "1.11 2.6"},
    {"relu", "1.5 2.1 2.5"},
    {"relu6", "1.5 1.14 2.5"},
    {"resize_bilinear", "1.7 1.14 2.2 2.5"},
    {"resize_nearest_neighbor", "1.13.1 1.14 2.3 2.4"},
    {"reverse_v2", "1.14 2.2 2.5 2.23"},
    {"rsqrt", "1.10 2.5 2.15"},
    {"densify segment_sum", "2.2"},
    {"select", "1.14 1.14 2.12 2.12"},
    {"select_v2", "2.2 2.12"},
    {"sign", "2.11 2.12"},
    {"sin", "1.9 2.23"},
    {"slice", "1.14 1.14 1.14 2.4 2.5 2.14 2.21 2.23"},
    {"softmax", "1.5 1.14 2.3 2.23"},
    {"sparse_to_dense", "1.9 1.14 1.15"},
    {"split", "1.5 1.14 1.14 2.3 2.23"},
    {"split_v", "1.13.1 2.3 2.23"},
    {"sqrt", "1.10 2.21"},
    {"square zeros_like", "1.12"},
    {"squared_difference", "1.13.1 2.5"},
    {"squeeze", "1.6 2.5"},
    {"strided_slice", "1.6 1.14 2.1 2.2 2.5 2.6 2.14 2.14"},
    {"sub", "1.6 1.14 2.3 2.4 2.4"},
    {"sum", "1.10 1.15"},
    {"bidirectional_sequence_lstm bidirectional_sequence_rnn", "1.14 1.14 1.14"},
    {"lstm", "1.7 1.10 1.14 2.3"},
    {"rnn", "1.5 1.14 2.3"},
    {"svdf", "1.5 1.14 2.2 2.3"},
    {"tile", "1.10.1 2.2 2.8"},
    {"topk_v2", "1.7 1.14 2.13"},
    {"transpose", "1.6 1.14 1.15 2.3 2.4 2.12 2.20 2.22 2.23"},
    {"transpose_conv", "1.9 2.2 2.3 2.13 2.15"},
    {"unidirectional_sequence_lstm", "1.13.1 1.14 2.3 2.12"},
    {"unpack", "1.11 1.14 2.2 2.3 2.22 2.23"},
    {"unsorted_segment_min", "2.11"},
    {"where", "1.14 2.8"},
    // clang-format on
};

/// Reads the numbers that `text` starts with. Empty if there are none.
static VersionTuple parseRelease(StringRef text) {
  VersionTuple release;
  if (release.tryParse(
          text.take_while([](char c) { return isDigit(c) || c == '.'; })))
    return {};
  return release;
}

VersionTuple getFirstRelease(StringRef kind, int32_t version) {
  for (auto [kinds, list] : releases) {
    if (!kinds.contains(kind) || !is_contained(split(kinds, ' '), kind))
      continue;
    SmallVector<StringRef> each(split(list, ' '));
    return parseRelease(
        each[std::clamp<int64_t>(version, 1, std::ssize(each)) - 1]);
  }
  return {};
}

std::string raiseMinRelease(StringRef bytes, VersionTuple release) {
  // The converter pads the text with zeros to this size.
  constexpr size_t usualSize = 16;
  if (parseRelease(bytes) >= release)
    return bytes.str();
  std::string text =
      VersionTuple(release.getMajor(), release.getMinor().value_or(0),
                   release.getSubminor().value_or(0))
          .getAsString();
  text.resize(usualSize);
  return text;
}

} // namespace mlird::tflite::file
