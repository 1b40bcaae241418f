//===- Operators.cpp - The ops of a file and their options ----------------===//

#include "passes/tflite/Format/Operators.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringLiteral;

namespace mlird::tflite::file {
namespace {

using enum Field::Kind;
constexpr bool optional = true;
constexpr unsigned many = OperatorInfo::many;

constexpr StringLiteral activations[] = {"NONE",  "RELU", "RELU_N1_TO_1",
                                         "RELU6", "TANH", "SIGN_BIT"};
constexpr StringLiteral paddings[] = {"SAME", "VALID"};
constexpr StringLiteral weightFormats[] = {"DEFAULT", "SHUFFLED4x16INT8"};
constexpr StringLiteral lstmKernels[] = {"lstm_kernel_type_attr FULL",
                                         "lstm_kernel_type_attr BASIC"};
constexpr StringLiteral mirrorModes[] = {"mirror_pad_attr REFLECT",
                                         "mirror_pad_attr SYMMETRIC"};

constexpr Field flag(StringLiteral name) { return {name, Bool, optional}; }
constexpr Field dilation(StringLiteral name) {
  return {name, Int, optional, 1};
}

constexpr Field activation = {"fused_activation_function", Choice, optional, 0,
                              activations};
constexpr Field padding = {"padding", Choice, !optional, 0, paddings};
constexpr Field strideW = {"stride_w", Int}, strideH = {"stride_h", Int};
constexpr Field dilationW = dilation("dilation_w_factor");
constexpr Field dilationH = dilation("dilation_h_factor");
constexpr Field biasType = {"mlird.quantized_bias_type", Byte, optional};
constexpr Field asymmetric = flag("asymmetric_quantize_inputs");
constexpr Field axis = {"axis", Int};
constexpr Field cellClip = {"cell_clip", Float, optional};
constexpr Field projectionClip = {"proj_clip", Float, optional};
constexpr Field unused = {"", Unused};

constexpr Field activated[] = {activation};
constexpr Field bidirectionalLstm[] = {activation,
                                       cellClip,
                                       projectionClip,
                                       flag("merge_outputs"),
                                       {"time_major", Bool, optional, 1},
                                       asymmetric};
constexpr Field bidirectionalRnn[] = {flag("time_major"), activation,
                                      flag("merge_outputs"), asymmetric};
constexpr Field bilinear[] = {unused, unused, flag("align_corners"),
                              flag("half_pixel_centers")};
constexpr Field blocks[] = {{"block_size", Int}};
constexpr Field concatenation[] = {axis, activation};
constexpr Field conv[] = {padding,   strideW,   strideH, activation,
                          dilationW, dilationH, biasType};
constexpr Field conv3d[] = {padding,    {"stride_d", Int},
                            strideW,    strideH,
                            activation, dilation("dilation_d_factor"),
                            dilationW,  dilationH};
constexpr Field conversion[] = {unused, unused};
constexpr Field cumsum[] = {flag("exclusive"), flag("reverse")};
constexpr Field depthwise[] = {
    padding,    strideW,   strideH,  {"depth_multiplier", Int},
    activation, dilationW, dilationH};
constexpr Field fakeQuant[] = {
    {"min", Float}, {"max", Float}, {"num_bits", Int}, flag("narrow_range")};
constexpr Field fullyConnected[] = {
    activation,
    {"weights_format", Choice, optional, 0, weightFormats},
    flag("keep_num_dims"),
    asymmetric,
    biasType};
constexpr Field gather[] = {axis, {"batch_dims", Int, optional}};
constexpr Field gelu[] = {flag("approximate")};
constexpr Field indexed[] = {{"the result's type", ResultElement}};
constexpr Field initializer[] = {{"session_init_function", Int}};
constexpr Field leakyRelu[] = {{"alpha", Float}};
constexpr Field lstm[] = {
    activation,
    cellClip,
    projectionClip,
    {"kernel_type", OpaqueChoice, optional, 0, lstmKernels},
    asymmetric};
constexpr Field matmul[] = {flag("adj_x"), flag("adj_y"), asymmetric};
constexpr Field mirrorPad[] = {
    {"mode", OpaqueChoice, !optional, 0, mirrorModes}};
constexpr Field nearest[] = {flag("align_corners"), flag("half_pixel_centers")};
constexpr Field normalization[] = {
    {"radius", Int}, {"bias", Float}, {"alpha", Float}, {"beta", Float}};
constexpr Field oneHot[] = {axis};
constexpr Field pack[] = {{"values_count", Int}, axis};
constexpr Field pool[] = {
    padding,   strideW, strideH, {"filter_width", Int}, {"filter_height", Int},
    activation};
constexpr Field reduction[] = {flag("keep_dims")};
constexpr Field reshape[] = {{"new_shape", IntList, optional}};
constexpr Field reverseSequence[] = {{"seq_dim", Int}, {"batch_dim", Int}};
constexpr Field rnn[] = {activation, asymmetric};
constexpr Field seeds[] = {{"seed", Long, optional}, {"seed2", Long, optional}};
constexpr Field sequenceLstm[] = {
    activation,         cellClip,   projectionClip,
    flag("time_major"), asymmetric, flag("diagonal_recurrent_tensors")};
constexpr Field sequenceRnn[] = {flag("time_major"), activation, asymmetric};
constexpr Field softmax[] = {{"beta", Float}};
constexpr Field sparseToDense[] = {flag("mlird.validate_indices")};
constexpr Field split[] = {{"num_splits", Int}};
constexpr Field squeeze[] = {{"squeeze_dims", IntList, optional}};
constexpr Field stridedSlice[] = {
    {"begin_mask", Int},    {"end_mask", Int},         {"ellipsis_mask", Int},
    {"new_axis_mask", Int}, {"shrink_axis_mask", Int}, flag("offset")};
constexpr Field subgraphs[] = {{"first", Int}, {"second", Int}};
constexpr Field sum[] = {activation,
                         {"mlird.pot_scale_int16", Bool, optional, 1}};
constexpr Field svdf[] = {{"rank", Int}, activation, asymmetric};
constexpr Field transposeConv[] = {padding, strideW, strideH, activation,
                                   biasType};
constexpr Field unique[] = {
    {"the result's type", ResultElement, optional, /*int32*/ 2}};
constexpr Field unpack[] = {{"num", Int}, axis};
constexpr Field variable[] = {{"container", String, optional},
                              {"shared_name", String, optional}};

/// Sorted by name.
constexpr OperatorInfo operators[] = {
    {"abs", 101, 1, 1, 1},
    {"add", 0, 2, 2, 1, 11, sum},
    {"add_n", 106, 1, many, 1},
    {"arg_max", 56, 2, 2, 1, 40, indexed},
    {"arg_min", 79, 2, 2, 1, 57, indexed},
    {"assign_variable", 144, 2, 2, 0},
    {"atan2", 156, 2, 2, 1},
    {"average_pool_2d", 1, 1, 1, 1, 5, pool},
    {"batch_matmul", 126, 2, 2, 1, 101, matmul},
    {"batch_to_space_nd", 37, 3, 3, 1},
    {"bidirectional_sequence_lstm", 52, 1, 48, many, 69, bidirectionalLstm},
    {"bidirectional_sequence_rnn", 46, 9, 12, many, 70, bidirectionalRnn},
    {"bitcast", 159, 1, 1, 1},
    {"bitwise_xor", 160, 2, 2, 1},
    {"broadcast_args", 145, 2, 2, 1},
    {"broadcast_to", 130, 2, 2, 1},
    {"call_once", 129, 0, 0, 0, 103, initializer},
    {"cast", 53, 1, 1, 1, 37, conversion},
    {"ceil", 104, 1, 1, 1},
    {"complex_abs", 135, 1, 1, 1},
    {"concatenation", 2, 1, many, 1, 10, concatenation},
    {"conv_2d", 3, 2, 3, 1, 1, conv},
    {"conv_3d", 132, 2, 3, 1, 106, conv3d},
    {"conv_3d_transpose", 141, 3, 4, 1, 106, conv3d},
    {"cos", 108, 1, 1, 1},
    {"cumsum", 128, 2, 2, 1, 102, cumsum},
    {"custom", 32, 0, many, many},
    {"densify", 124, 1, 1, 1},
    {"depth_to_space", 5, 1, 1, 1, 94, blocks},
    {"depthwise_conv_2d", 4, 2, 3, 1, 2, depthwise},
    {"dequantize", 6, 1, 1, 1},
    {"div", 42, 2, 2, 1, 29, activated},
    {"dynamic_update_slice", 151, 3, 3, 1},
    {"elu", 111, 1, 1, 1},
    {"embedding_lookup", 7, 2, 2, 1},
    {"equal", 71, 2, 2, 1},
    {"exp", 47, 1, 1, 1},
    {"expand_dims", 70, 2, 2, 1},
    {"fake_quant", 80, 1, 1, 1, 58, fakeQuant},
    {"fill", 94, 2, 2, 1},
    {"floor", 8, 1, 1, 1},
    {"floor_div", 90, 2, 2, 1},
    {"floor_mod", 95, 2, 2, 1},
    {"fully_connected", 9, 2, 3, 1, 8, fullyConnected},
    {"gather", 36, 2, 2, 1, 23, gather},
    {"gather_nd", 107, 2, 2, 1},
    {"gelu", 150, 1, 1, 1, 116, gelu},
    {"greater", 61, 2, 2, 1},
    {"greater_equal", 62, 2, 2, 1},
    {"hard_swish", 117, 1, 1, 1},
    {"if", 118, 1, many, many, 92, subgraphs},
    {"imag", 133, 1, 1, 1},
    {"l2_normalization", 11, 1, 1, 1, 12, activated},
    {"leaky_relu", 98, 1, 1, 1, 75, leakyRelu},
    {"less", 58, 2, 2, 1},
    {"less_equal", 63, 2, 2, 1},
    {"local_response_normalization", 13, 1, 1, 1, 13, normalization},
    {"log", 73, 1, 1, 1},
    {"log_softmax", 50, 1, 1, 1},
    {"logical_and", 86, 2, 2, 1},
    {"logical_not", 87, 1, 1, 1},
    {"logical_or", 84, 2, 2, 1},
    {"logistic", 14, 1, 1, 1},
    {"lstm", 16, 1, 24, 1, 14, lstm},
    {"matrix_diag", 113, 1, 1, 1},
    {"matrix_set_diag", 115, 2, 2, 1},
    {"max_pool_2d", 17, 1, 1, 1, 5, pool},
    {"maximum", 55, 2, 2, 1},
    {"mean", 40, 2, 2, 1, 27, reduction},
    {"minimum", 57, 2, 2, 1},
    {"mirror_pad", 100, 2, 2, 1, 77, mirrorPad},
    {"mul", 18, 2, 2, 1, 21, activated},
    {"multinomial", 149, 2, 2, 1, 114, seeds},
    {"neg", 59, 1, 1, 1},
    {"non_max_suppression_v4", 120, 5, 5, 2},
    {"non_max_suppression_v5", 121, 6, 6, 3},
    {"not_equal", 72, 2, 2, 1},
    {"one_hot", 85, 4, 4, 1, 61, oneHot},
    {"pack", 83, 1, many, 1, 59, pack},
    {"pad", 34, 2, 2, 1},
    {"padv2", 60, 2, 3, 1},
    {"pow", 78, 2, 2, 1},
    {"prelu", 54, 2, 2, 1},
    {"quantize", 114, 1, 1, 1},
    {"random_standard_normal", 146, 1, 1, 1, 114, seeds},
    {"random_uniform", 148, 1, 1, 1, 114, seeds},
    {"range", 96, 3, 3, 1},
    {"rank", 110, 1, 1, 1},
    {"read_variable", 143, 1, 1, 1},
    {"real", 134, 1, 1, 1},
    {"reduce_all", 140, 2, 2, 1, 27, reduction},
    {"reduce_any", 91, 2, 2, 1, 27, reduction},
    {"reduce_max", 82, 2, 2, 1, 27, reduction},
    {"reduce_min", 89, 2, 2, 1, 27, reduction},
    {"reduce_prod", 81, 2, 2, 1, 27, reduction},
    {"relu", 19, 1, 1, 1},
    {"relu6", 21, 1, 1, 1},
    {"relu_0_to_1", 152, 1, 1, 1},
    {"relu_n1_to_1", 20, 1, 1, 1},
    {"reshape", 22, 2, 2, 1, 17, reshape},
    {"resize_bilinear", 23, 2, 2, 1, 15, bilinear},
    {"resize_nearest_neighbor", 97, 2, 2, 1, 74, nearest},
    {"reverse_sequence", 112, 2, 2, 1, 87, reverseSequence},
    {"reverse_v2", 105, 2, 2, 1},
    {"rfft2d", 131, 2, 2, 1},
    {"right_shift", 161, 2, 2, 1},
    {"rnn", 24, 5, 5, 1, 7, rnn},
    {"round", 116, 1, 1, 1},
    {"rsqrt", 76, 1, 1, 1},
    {"scatter_nd", 122, 3, 3, 1},
    {"segment_sum", 125, 2, 2, 1},
    {"select", 64, 3, 3, 1},
    {"select_v2", 123, 3, 3, 1},
    {"shape", 77, 1, 1, 1, 55, indexed},
    {"sign", 158, 1, 1, 1},
    {"sin", 66, 1, 1, 1},
    {"slice", 65, 3, 3, 1},
    {"softmax", 25, 1, 1, 1, 9, softmax},
    {"space_to_batch_nd", 38, 3, 3, 1},
    {"space_to_depth", 26, 1, 1, 1, 19, blocks},
    {"sparse_to_dense", 68, 4, 4, 1, 50, sparseToDense},
    {"split", 49, 2, 2, many, 35, split},
    {"split_v", 102, 3, 3, many, 79, split},
    {"sqrt", 75, 1, 1, 1},
    {"square", 92, 1, 1, 1},
    {"squared_difference", 99, 2, 2, 1},
    {"squeeze", 43, 1, 1, 1, 30, squeeze},
    {"strided_slice", 45, 4, 4, 1, 32, stridedSlice},
    {"sub", 41, 2, 2, 1, 28, sum},
    {"sum", 74, 2, 2, 1, 27, reduction},
    {"svdf", 27, 3, 5, 1, 6, svdf},
    {"tanh", 28, 1, 1, 1},
    {"tile", 69, 2, 2, 1},
    {"topk_v2", 48, 2, 2, 2},
    {"transpose", 39, 2, 2, 1},
    {"transpose_conv", 67, 3, 4, 1, 49, transposeConv},
    {"unidirectional_sequence_lstm", 44, 1, 24, 1, 71, sequenceLstm},
    {"unidirectional_sequence_rnn", 35, 5, 5, 1, 31, sequenceRnn},
    {"unique", 103, 1, 1, 2, 80, unique},
    {"unpack", 88, 1, 1, many, 64, unpack},
    {"unsorted_segment_max", 154, 3, 3, 1},
    {"unsorted_segment_min", 157, 3, 3, 1},
    {"unsorted_segment_prod", 153, 3, 3, 1},
    {"unsorted_segment_sum", 155, 3, 3, 1},
    {"var_handle", 142, 0, 0, 1, 111, variable},
    {"where", 109, 1, 1, 1},
    {"while", 119, 0, many, many, 93, subgraphs},
    {"zeros_like", 93, 1, 1, 1},
};

constexpr std::pair<int32_t, StringLiteral> unsupported[] = {
    {10, "HASHTABLE_LOOKUP"},
    {12, "L2_POOL_2D"},
    {15, "LSH_PROJECTION"},
    {29, "CONCAT_EMBEDDINGS"},
    {30, "SKIP_GRAM"},
    {31, "CALL"},
    {33, "EMBEDDING_LOOKUP_SPARSE"},
    {51, "DELEGATE"},
    {136, "HASHTABLE"},
    {137, "HASHTABLE_FIND"},
    {138, "HASHTABLE_IMPORT"},
    {139, "HASHTABLE_SIZE"},
    {147, "BUCKETIZE"},
    {162, "STABLEHLO_LOGISTIC"},
    {163, "STABLEHLO_ADD"},
    {164, "STABLEHLO_DIVIDE"},
    {165, "STABLEHLO_MULTIPLY"},
    {166, "STABLEHLO_MAXIMUM"},
    {167, "STABLEHLO_RESHAPE"},
    {168, "STABLEHLO_CLAMP"},
    {169, "STABLEHLO_CONCATENATE"},
    {170, "STABLEHLO_BROADCAST_IN_DIM"},
    {171, "STABLEHLO_CONVOLUTION"},
    {172, "STABLEHLO_SLICE"},
    {173, "STABLEHLO_CUSTOM_CALL"},
    {174, "STABLEHLO_REDUCE"},
    {175, "STABLEHLO_ABS"},
    {176, "STABLEHLO_AND"},
    {177, "STABLEHLO_COSINE"},
    {178, "STABLEHLO_EXPONENTIAL"},
    {179, "STABLEHLO_FLOOR"},
    {180, "STABLEHLO_LOG"},
    {181, "STABLEHLO_MINIMUM"},
    {182, "STABLEHLO_NEGATE"},
    {183, "STABLEHLO_OR"},
    {184, "STABLEHLO_POWER"},
    {185, "STABLEHLO_REMAINDER"},
    {186, "STABLEHLO_RSQRT"},
    {187, "STABLEHLO_SELECT"},
    {188, "STABLEHLO_SUBTRACT"},
    {189, "STABLEHLO_TANH"},
    {190, "STABLEHLO_SCATTER"},
    {191, "STABLEHLO_COMPARE"},
    {192, "STABLEHLO_CONVERT"},
    {193, "STABLEHLO_DYNAMIC_SLICE"},
    {194, "STABLEHLO_DYNAMIC_UPDATE_SLICE"},
    {195, "STABLEHLO_PAD"},
    {196, "STABLEHLO_IOTA"},
    {197, "STABLEHLO_DOT_GENERAL"},
    {198, "STABLEHLO_REDUCE_WINDOW"},
    {199, "STABLEHLO_SORT"},
    {200, "STABLEHLO_WHILE"},
    {201, "STABLEHLO_GATHER"},
    {202, "STABLEHLO_TRANSPOSE"},
    {203, "DILATE"},
    {204, "STABLEHLO_RNG_BIT_GENERATOR"},
    {205, "REDUCE_WINDOW"},
    {206, "STABLEHLO_COMPOSITE"},
    {207, "STABLEHLO_SHIFT_LEFT"},
    {208, "STABLEHLO_CBRT"},
    {209, "STABLEHLO_CASE"}};

} // namespace

const OperatorInfo *findOperator(int32_t code) {
  const auto *found = std::ranges::find(operators, code, &OperatorInfo::code);
  return found == std::end(operators) ? nullptr : found;
}

const OperatorInfo *findOperator(llvm::StringRef name) {
  const auto *found = llvm::partition_point(
      operators, [&](const OperatorInfo &info) { return info.name < name; });
  return found != std::end(operators) && found->name == name ? found : nullptr;
}

std::vector<std::string> listUnsupported() {
  std::vector<std::string> names;
  for (auto [code, name] : unsupported)
    names.push_back(name.str());
  return names;
}

std::string nameUnsupported(int32_t code) {
  for (auto [known, name] : unsupported)
    if (known == code)
      return name.str();
  return "number " + std::to_string(code);
}

} // namespace mlird::tflite::file
