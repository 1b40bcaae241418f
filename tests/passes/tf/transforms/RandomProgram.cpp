//===- RandomProgram.cpp - Random control flow over handles ---------------===//

#include "tests/passes/tf/transforms/RandomProgram.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <deque>
#include <functional>
#include <random>

namespace mlird::tf {
namespace {

/// A program works on three registers. A state says which variable each holds.
using State = std::array<unsigned, 3>;
using States = std::set<State>;
using Registers = std::array<std::string, 3>;

/// The code of a piece of program, the registers after it, and what it does.
struct Piece {
  std::string code;
  Registers registers;
  std::function<States(const States &)> run;
};

template <typename... Args>
std::string fill(const char *pattern, Args... args) {
  return llvm::formatv(/*Validate=*/false, pattern, args...);
}

std::string list(const Registers &registers) {
  return llvm::join(registers, ", ");
}

std::string declare(const Registers &registers) {
  return llvm::join(registers, ": !h, ") + ": !h";
}

auto runEither(const Piece &first, const Piece &second) {
  return [first = first.run, second = second.run](const States &before) {
    States after = first(before);
    after.merge(second(before));
    return after;
  };
}

auto runRepeatedly(const Piece &body) {
  return [body = body.run](States states) {
    for (size_t known = 0; known != states.size();) {
      known = states.size();
      states.merge(body(states));
    }
    return states;
  };
}

// In the patterns below, {0} is the results, {1} the operands, and {2} a fresh
// suffix for names.
class Generator {
public:
  Generator(unsigned seed, RandomProgram &program)
      : random(seed), program(program) {}

  void generate() {
    Piece body = sequence({"%g0", "%g1", "%g2"}, 3, /*inRegion=*/false);
    body.run({{0, 1, 2}});
    std::string &text = program.text;
    text = "!h = tensor<!tf_type.resource<tensor<f32>>>\n" + functionText;
    std::vector<std::string> arguments;
    for (unsigned i = 0; i < 3; ++i) {
      text += fill(R"("tf_saved_model.global_tensor"() <{{is_mutable,
          sym_name = "{0}", type = tensor<f32>,
          value = dense<0.0> : tensor<f32>}> : () -> ()
          )",
                   i);
      arguments.push_back(
          fill(R"(%g{0}: !h {{tf_saved_model.bound_input = @"{0}"})", i));
    }
    text += fill(R"(func.func @main({0}) {{ {1} func.return }
        func.func private @decide(%a: !h, %b: !h, %c: !h) -> tensor<i1> {{
          %d = "tf.Decide"() : () -> tensor<i1>
          return %d : tensor<i1>
        })",
                 llvm::join(arguments, ", "), body.code);
  }

private:
  unsigned below(size_t limit) { return random() % limit; }

  Registers fresh() {
    return {fill("%v{0}", ++names), fill("%v{0}", ++names),
            fill("%v{0}", ++names)};
  }

  Piece sequence(const Registers &in, unsigned depth, bool inRegion) {
    Piece all = {"", in, [](const States &states) { return states; }};
    for (unsigned count = 1 + below(4); count != 0; --count) {
      Piece next = statement(all.registers, depth, inRegion);
      all = {all.code + next.code + "\n", next.registers,
             [first = all.run, second = next.run](const States &states) {
               return second(first(states));
             }};
    }
    return all;
  }

  Piece statement(const Registers &in, unsigned depth, bool inRegion) {
    switch (below(depth == 0 ? 2 : 6)) {
    case 0:
      return read(in);
    case 1:
      return copyOrSwap(in);
    case 2:
      return branch(in, depth - 1, inRegion);
    case 3:
      return loop(in, depth - 1, inRegion);
    default:
      return call(in, depth - 1);
    }
  }

  Piece read(const Registers &in) {
    unsigned position = below(3), id = ++names;
    std::set<unsigned> &seen = program.seenByRead[id];
    return {fill(R"(%x{0} = "tf.ReadVariableOp"({1}) {{id = {0}}
                    : (!h) -> tensor<f32>)",
                 id, in[position]),
            in, [position, &seen](const States &states) {
              for (const State &state : states)
                seen.insert(state[position]);
              return states;
            }};
  }

  Piece copyOrSwap(const Registers &in) {
    State from = {0, 1, 2};
    unsigned first = below(3), second = below(3);
    from[first] = second;
    if (below(4) != 0)
      from[second] = first;
    Registers out = fresh();
    return {fill(R"({0} = "tf.IdentityN"({1}) : (!h, !h, !h) -> (!h, !h, !h))",
                 list(out), list({in[from[0]], in[from[1]], in[from[2]]})),
            out, [from](const States &before) {
              States after;
              for (const State &old : before)
                after.insert({old[from[0]], old[from[1]], old[from[2]]});
              return after;
            }};
  }

  /// A function, with its symbol as the code. Often it is one made earlier.
  const Piece &function(unsigned depth) {
    if (!functions.empty() && below(3) == 0)
      return functions[below(functions.size())];
    Registers arguments = fresh();
    Piece body = sequence(arguments, depth, /*inRegion=*/false);
    std::string symbol = fill("@f{0}", ++names);
    functionText +=
        fill(R"(func.func private {0}({1}) -> (!h, !h, !h) {{
          {2} func.return {3} : !h, !h, !h
        })",
             symbol, declare(arguments), body.code, list(body.registers));
    return functions.emplace_back(Piece{symbol, {}, body.run});
  }

  Piece call(const Registers &in, unsigned depth) {
    static constexpr const char *calls[] = {
        "{0} = func.call {3}({1}) : (",
        R"({0} = "tf.StatefulPartitionedCall"({1}) <{{f = {3}}> : ()",
        R"({0} = "tf.While"({1}) <{{cond = @decide, body = {3}}> : ()",
        R"(%d{2} = "tf.Decide"() : () -> tensor<i1>
           {0} = "tf.If"(%d{2}, {1}) <{{then_branch = {3}, else_branch = {4}}>
           : (tensor<i1>, )",
        R"(%d{2} = "tf.Decide"() : () -> tensor<i32>
           {0} = "tf.Case"(%d{2}, {1}) <{{branches = [{4}, {3}]}>
           : (tensor<i32>, )"};
    unsigned form = below(std::size(calls));
    const Piece &first = function(depth);
    const Piece &second = form > 2 ? function(depth) : first;
    Registers out = fresh();
    Piece piece = {fill(calls[form], list(out), list(in), ++names, first.code,
                        second.code) +
                       "!h, !h, !h) -> (!h, !h, !h)",
                   out, first.run};
    if (form == 2)
      piece.run = runRepeatedly(first);
    if (form > 2)
      piece.run = runEither(first, second);
    return piece;
  }

  Piece branch(const Registers &in, unsigned depth, bool inRegion) {
    static constexpr const char *branches[] = {
        R"(%d{2} = "tf.Decide"() : () -> tensor<i1>
           {0} = "tf.IfRegion"(%d{2})
             ({{ {3} "tf.Yield"({4}) : (!h, !h, !h) -> () },
              {{ {5} "tf.Yield"({6}) : (!h, !h, !h) -> () })
             : (tensor<i1>) -> (!h, !h, !h))",
        R"(%d{2} = "tf.Decide"() : () -> i1
           {0} = scf.if %d{2} -> (!h, !h, !h)
             {{ {3} scf.yield {4} : !h, !h, !h }
             else {{ {5} scf.yield {6} : !h, !h, !h })",
        R"(%d{2} = "tf.Decide"() : () -> i1
           cf.cond_br %d{2}, ^then{2}, ^else{2}
           ^then{2}: {3} cf.br ^join{2}({4} : !h, !h, !h)
           ^else{2}: {5} cf.br ^join{2}({6} : !h, !h, !h)
           ^join{2}({7}):)"};
    unsigned form = below(inRegion ? 2 : 3);
    Piece first = sequence(in, depth, form != 2);
    Piece second = sequence(in, depth, form != 2);
    Registers out = fresh();
    return {fill(branches[form], list(out), list(in), ++names, first.code,
                 list(first.registers), second.code, list(second.registers),
                 declare(out)),
            out, runEither(first, second)};
  }

  Piece loop(const Registers &in, unsigned depth, bool inRegion) {
    static constexpr const char *loops[] = {
        R"({0} = "tf.WhileRegion"({1}) ({{ ^bb0({5}):
               %d{2} = "tf.Decide"() : () -> tensor<i1>
               "tf.Yield"(%d{2}) : (tensor<i1>) -> ()
             }, {{ ^bb0({5}): {3} "tf.Yield"({4}) : (!h, !h, !h) -> () })
             : (!h, !h, !h) -> (!h, !h, !h))",
        R"({0} = "scf.while"({1}) ({{ ^bb0({5}):
               %d{2} = "tf.Decide"() : () -> i1
               scf.condition(%d{2}) {6} : !h, !h, !h
             }, {{ ^bb0({5}): {3} scf.yield {4} : !h, !h, !h })
             : (!h, !h, !h) -> (!h, !h, !h))",
        R"(%zero{2} = arith.constant 0 : index
           %one{2} = arith.constant 1 : index
           %d{2} = "tf.Decide"() : () -> index
           {0} = "scf.for"(%zero{2}, %d{2}, %one{2}, {1})
             ({{ ^bb0(%i{2}: index, {5}): {3} scf.yield {4} : !h, !h, !h })
             : (index, index, index, !h, !h, !h) -> (!h, !h, !h))",
        R"(cf.br ^head{2}({1} : !h, !h, !h)
           ^head{2}({5}):
           %d{2} = "tf.Decide"() : () -> i1
           cf.cond_br %d{2}, ^body{2}, ^exit{2}({6} : !h, !h, !h)
           ^body{2}: {3} cf.br ^head{2}({4} : !h, !h, !h)
           ^exit{2}({7}):)"};
    unsigned form = below(inRegion ? 3 : 4);
    Registers carried = fresh(), out = fresh();
    Piece body = sequence(carried, depth, form != 3);
    return {fill(loops[form], list(out), list(in), ++names, body.code,
                 list(body.registers), declare(carried), list(carried),
                 declare(out)),
            out, runRepeatedly(body)};
  }

  std::mt19937 random;
  RandomProgram &program;
  unsigned names = 0;
  std::deque<Piece> functions;
  std::string functionText;
};

} // namespace

RandomProgram::RandomProgram(unsigned seed) {
  Generator(seed, *this).generate();
}

} // namespace mlird::tf
