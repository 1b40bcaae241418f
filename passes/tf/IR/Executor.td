//===- Executor.td - The tf_executor dialect ---------------*- tablegen -*-===//

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def ExecutorDialect : Dialect {
  let name = "tf_executor";
  let cppNamespace = "::mlird::tf::executor";
  let summary = "TensorFlow's dataflow graphs";
  let description = [{
    A node of a graph runs once its operands are ready, and only if the graph's
    `fetch` depends on it. Operands of control type carry order and no data.
  }];
  let useDefaultTypePrinterParser = 1;
}

def ControlType : TypeDef<ExecutorDialect, "Control"> {
  let mnemonic = "control";
  let summary = "control edge";
}

def TokenType : TypeDef<ExecutorDialect, "Token"> {
  let mnemonic = "token";
  let summary = "link between the two halves of a NextIteration node";
}

class ExecutorOp<string mnemonic, list<Trait> traits = []>
    : Op<ExecutorDialect, mnemonic, traits>;

class NodeOp<string mnemonic, list<Trait> traits = []>
    : ExecutorOp<mnemonic, traits # [HasParent<"GraphOp">]> {
  let hasCustomAssemblyFormat = 1;
}

def FetchOp : ExecutorOp<"fetch", [Terminator, HasParent<"GraphOp">]> {
  let summary = "Gives a graph's results, then the other nodes that must run";
  let arguments = (ins Variadic<AnyType>:$fetches);
  let builders = [OpBuilder<(ins),
    [{ build($_builder, $_state, mlir::ValueRange()); }]>];
  let assemblyFormat = "($fetches^ `:` type($fetches))? attr-dict";
}

def GraphOp : ExecutorOp<"graph",
    [NoRegionArguments, SingleBlockImplicitTerminator<"FetchOp">]> {
  let summary = "A graph of nodes";
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$nodes);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def YieldOp : ExecutorOp<"yield", [Terminator, HasParent<"IslandOp">]> {
  let summary = "Gives an island's results";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins),
    [{ build($_builder, $_state, mlir::ValueRange()); }]>];
  let assemblyFormat = "($values^ `:` type($values))? attr-dict";
}

def IslandOp : NodeOp<"island",
    [NoRegionArguments, SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "A node that runs its ops in order";
  let arguments = (ins Variadic<ControlType>:$controls);
  let results = (outs Variadic<AnyType>:$outputs, ControlType:$control);
  let regions = (region SizedRegion<1>:$ops);
  let hasRegionVerifier = 1;
}

def ControlTriggerOp : ExecutorOp<"ControlTrigger", [HasParent<"GraphOp">]> {
  let summary = "Joins control edges";
  let arguments = (ins Variadic<ControlType>:$controls);
  let results = (outs ControlType:$control);
  let assemblyFormat = "$controls attr-dict";
}

//===----------------------------------------------------------------------===//
// The control flow of TensorFlow 1. Control edges follow the data operands.
//===----------------------------------------------------------------------===//

def SwitchOp : NodeOp<"Switch"> {
  let summary = "Sends a value one of two ways";
  let arguments = (ins AnyType:$data, AnyType:$predicate,
                       Variadic<ControlType>:$controls);
  let results = (outs AnyType:$falseOutput, AnyType:$trueOutput,
                      ControlType:$control);
}

def SwitchNOp : NodeOp<"_SwitchN"> {
  let summary = "Sends a value one of several ways";
  let arguments = (ins AnyType:$data, AnyType:$index,
                       Variadic<ControlType>:$controls, I64Attr:$num_outs);
  let results = (outs Variadic<AnyType>:$outputs, ControlType:$control);
}

def MergeOp : NodeOp<"Merge"> {
  let summary = "Passes on whichever value arrives";
  let arguments = (ins Variadic<AnyType>:$inputs);
  let results = (outs AnyType:$output, AnyType:$value_index,
                      ControlType:$control);
}

class ForwardingNodeOp<string mnemonic, dag properties = (ins)>
    : NodeOp<mnemonic> {
  let arguments = !con((ins AnyType:$data, Variadic<ControlType>:$controls),
                       properties);
  let results = (outs AnyType:$output, ControlType:$control);
}

def EnterOp : ForwardingNodeOp<"Enter",
    (ins StrAttr:$frame_name,
         DefaultValuedOptionalAttr<BoolAttr, "false">:$is_constant,
         DefaultValuedOptionalAttr<I64Attr, "10">:$parallel_iterations)> {
  let summary = "Takes a value into a loop";
}

def ExitOp : ForwardingNodeOp<"Exit"> {
  let summary = "Takes a value out of a loop";
}

def LoopCondOp : ForwardingNodeOp<"LoopCond"> {
  let summary = "Marks a loop's condition";
}

def SourceOp : NodeOp<"NextIteration.Source"> {
  let summary = "The head of a loop's back edge";
  let results = (outs AnyType:$output, TokenType:$token, ControlType:$control);
}

def SinkOp : NodeOp<"NextIteration.Sink"> {
  let summary = "The tail of a loop's back edge";
  let arguments = (ins TokenType:$token, AnyType:$data,
                       Variadic<ControlType>:$controls);
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat =
      "`[` $token `]` $data (`,` $controls^)? `:` type($data) attr-dict";
}
