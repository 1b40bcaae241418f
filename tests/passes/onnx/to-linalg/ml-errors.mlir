// RUN: mlird-opt %s --split-input-file --onnx-to-linalg --verify-diagnostics -o /dev/null

func.func @cycle(%x: tensor<?x2xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{the nodes of a tree form a cycle}}
  %0 = "onnx.Custom"(%x) {
    domain_name = "ai.onnx.ml", function_name = "TreeEnsembleRegressor", n_targets = 1 : si64,
    nodes_treeids = [0, 0], nodes_nodeids = [0, 1], nodes_featureids = [0, 0],
    nodes_modes = ["BRANCH_LT", "LEAF"], nodes_values = [0.5, 0.0], nodes_truenodeids = [1, 0],
    nodes_falsenodeids = [0, 0], target_treeids = [0], target_nodeids = [1], target_ids = [0],
    target_weights = [1.0]
  } : (tensor<?x2xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @missing_child(%x: tensor<?x2xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{tree 0 has no node 7}}
  %0 = "onnx.Custom"(%x) {
    domain_name = "ai.onnx.ml", function_name = "TreeEnsembleRegressor", n_targets = 1 : si64,
    nodes_treeids = [0, 0], nodes_nodeids = [0, 1], nodes_featureids = [0, 0],
    nodes_modes = ["BRANCH_LT", "LEAF"], nodes_values = [0.5, 0.0], nodes_truenodeids = [7, 0],
    nodes_falsenodeids = [1, 0], target_treeids = [0], target_nodeids = [1], target_ids = [0],
    target_weights = [1.0]
  } : (tensor<?x2xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @negative_feature(%x: tensor<?x2xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{feature -1 is out of range}}
  %0 = "onnx.Custom"(%x) {
    domain_name = "ai.onnx.ml", function_name = "TreeEnsembleRegressor", n_targets = 1 : si64,
    nodes_treeids = [0, 0], nodes_nodeids = [0, 1], nodes_featureids = [-1, 0],
    nodes_modes = ["BRANCH_LT", "LEAF"], nodes_values = [0.5, 0.0], nodes_truenodeids = [1, 0],
    nodes_falsenodeids = [1, 0], target_treeids = [0], target_nodeids = [1], target_ids = [0],
    target_weights = [1.0]
  } : (tensor<?x2xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @missing_feature(%x: tensor<?x2xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{the trees need 3 features, but the input has 2}}
  %0 = "onnx.Custom"(%x) {
    domain_name = "ai.onnx.ml", function_name = "TreeEnsembleRegressor", n_targets = 1 : si64,
    nodes_treeids = [0, 0], nodes_nodeids = [0, 1], nodes_featureids = [2, 0],
    nodes_modes = ["BRANCH_LT", "LEAF"], nodes_values = [0.5, 0.0], nodes_truenodeids = [1, 0],
    nodes_falsenodeids = [1, 0], target_treeids = [0], target_nodeids = [1], target_ids = [0],
    target_weights = [1.0]
  } : (tensor<?x2xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @bad_target(%x: tensor<?x2xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{target 1 is out of range}}
  %0 = "onnx.Custom"(%x) {
    domain_name = "ai.onnx.ml", function_name = "TreeEnsembleRegressor", n_targets = 1 : si64,
    nodes_treeids = [0, 0], nodes_nodeids = [0, 1], nodes_featureids = [0, 0],
    nodes_modes = ["BRANCH_LT", "LEAF"], nodes_values = [0.5, 0.0], nodes_truenodeids = [1, 0],
    nodes_falsenodeids = [1, 0], target_treeids = [0], target_nodeids = [1], target_ids = [1],
    target_weights = [1.0]
  } : (tensor<?x2xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @short_list(%x: tensor<?x2xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{attribute 'nodes_values' has 1 elements, but needs 2}}
  %0 = "onnx.Custom"(%x) {
    domain_name = "ai.onnx.ml", function_name = "TreeEnsembleRegressor", n_targets = 1 : si64,
    nodes_treeids = [0, 0], nodes_nodeids = [0, 1], nodes_featureids = [0, 0],
    nodes_modes = ["BRANCH_LT", "LEAF"], nodes_values = [0.5], nodes_truenodeids = [1, 0],
    nodes_falsenodeids = [1, 0], target_treeids = [0], target_nodeids = [1], target_ids = [0],
    target_weights = [1.0]
  } : (tensor<?x2xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @wrong_width(%x: tensor<?x2xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{the model needs 3 features, but the input has 2}}
  %0 = "onnx.Custom"(%x) {
    domain_name = "ai.onnx.ml", function_name = "LinearRegressor", coefficients = [1.0, 2.0, 3.0]
  } : (tensor<?x2xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}
