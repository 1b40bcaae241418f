// RUN: mlird-opt %s --scf-unroll-loops --verify-diagnostics

func.func @factors(%n: index) {
  // expected-error @+1 {{mlird.unroll must be at least 1, or -1 for in full, not -2}}
  scf.for %i = %n to %n step %n {} {mlird.unroll = -2}
  // expected-error @+1 {{mlird.unroll must be at least 1, or -1 for in full, not "all"}}
  scf.for %i = %n to %n step %n {} {mlird.unroll = "all"}
  return
}
