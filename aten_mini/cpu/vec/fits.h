#pragma once

#include <aten_mini/cpu/vec/polynomial.h>

// The polynomials of the elementary functions, fitted to the relative error of the whole function.
// tools/fit_doubles.py prints those for float64. Those for float32 are weighted minimax fits.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::fit {

/// (e^t - 1 - t) / t^2, for |t| up to ln 2 / 2
AT_INLINE Floats exp(Floats t) {
  return polynomial(t, 0.49999997F, 0.16666546F, 0.041667435F, 0.008366259F, 0.0013870647F);
}
AT_INLINE Doubles exp(Doubles t) {
  return polynomial(t, 0.5, 0.16666666666666677, 0.0416666666666666, 0.008333333333321438,
                    0.0013888888888928348, 0.00019841269886594417, 2.480158722760284e-05,
                    2.7557243742883036e-06, 2.755736177676457e-07, 2.5109200491363274e-08,
                    2.0886695026039867e-09);
}

/// 2^t, for |t| up to 1/2
AT_INLINE Floats exp2(Floats t) {
  return polynomial(t, 1.0F, 0.693147F, 0.24022247F, 0.055507112F, 0.009671297F, 0.0013269448F);
}

/// log2(erfc(t / sqrt(2)) / 2), up to 5.75, fitted to the absolute error of its power of 2
AT_INLINE Floats log2_of_normal_tail(Floats t) {
  return polynomial_by_pairs(t, -1.0F, -1.1511089F, -0.45916417F, -0.05266697F, 0.0073635313F,
                             -0.00040720907F, -5.7634494e-05F, 8.851849e-06F);
}

/// erf(a) / a - 1 with t = a^2, up to 1
AT_INLINE Floats erf(Floats t) {
  return polynomial(t, 0.12837917F, -0.37612626F, 0.11283579F, -0.026853347F, 0.005187162F,
                    -0.0007997853F, 7.806903e-05F);
}
AT_INLINE Doubles erf(Doubles t) {
  return polynomial(t, 0.12837916709551256, -0.37612638903183454, 0.11283791670942442,
                    -0.02686617064289931, 0.005223977604689966, -0.0008548325870703971,
                    0.00012055292035174393, -1.4924685750072198e-05, 1.6446833684025832e-06,
                    -1.6204216644959769e-07, 1.370256913134439e-08, -7.764805895007783e-10);
}

/// ln(erfc(t)) / t, from 1 until erf rounds to 1
AT_INLINE Floats erfc(Floats t) {
  return polynomial(t, -1.1284801F, -0.63583136F, -0.105116285F, 0.022798544F, -0.003186967F,
                    0.00021064492F);
}
AT_INLINE Doubles erfc(Doubles t) {
  return polynomial(t, -1.128379109328174, -0.6366202665645279, -0.10277076869448136,
                    0.019124813677953833, 0.0002123053628889683, -0.0016929578357885334,
                    0.0005750029278770978, 7.134806517135067e-07, -9.533158422699755e-05,
                    5.5966405226925805e-05, -2.0325030586889805e-05, 5.377746854713134e-06,
                    -1.0764853519504376e-06, 1.6275267000360963e-07, -1.809818461406818e-08,
                    1.3997488477133962e-09, -6.731382194229726e-11, 1.5157862762441186e-12);
}

/// (cos(a) - 1 + t / 2) / t^2 with t = a^2, for a up to pi / 4
AT_INLINE Floats cos(Floats t) {
  return polynomial(t, 0.041666646F, -0.0013887301F, 2.4430665e-05F);
}
AT_INLINE Doubles cos(Doubles t) {
  return polynomial(t, 0.041666666666666595, -0.0013888888888873457, 2.480158728911521e-05,
                    -2.7557314256935547e-07, 2.087571142445913e-09, -1.1359080712550331e-11);
}

// Each of the rest is (f(a) - a) / a^3 with t = a^2, for the f of its name.

/// For a up to pi / 4
AT_INLINE Floats sin(Floats t) {
  return polynomial(t, -0.16666654F, 0.008332102F, -0.00019506796F);
}
AT_INLINE Doubles sin(Doubles t) {
  return polynomial(t, -0.1666666666666663, 0.008333333333321917, -0.00019841269829456673,
                    2.7557313581582615e-06, -2.5050742213984426e-08, 1.5895937637414642e-10);
}

/// For a up to pi / 4
AT_INLINE Floats tan(Floats t) {
  return polynomial(t, 0.33333108F, 0.13340013F, 0.053314466F, 0.024765287F, 0.0025958724F,
                    0.009688929F);
}
AT_INLINE Doubles tan(Doubles t) {
  return polynomial(t, 0.33333333333332793, 0.13333333333412004, 0.05396825392801505,
                    0.021869489575993564, 0.008863219628720628, 0.0035922849424804486,
                    0.001454782609251962, 0.0005949634231971213, 0.0002226713305477289,
                    0.00013593976897382417, -2.5580766582855244e-05, 8.873021652335212e-05,
                    -4.449617144399111e-05, 2.0773965690317136e-05);
}

/// For a up to 1 / 2
AT_INLINE Floats asin(Floats t) {
  return polynomial(t, 0.16666754F, 0.07495252F, 0.045476038F, 0.02415213F, 0.042211704F);
}
AT_INLINE Doubles asin(Doubles t) {
  return polynomial(t, 0.16666666666666757, 0.07499999999971792, 0.04464285717359249,
                    0.0303819427587141, 0.022372213519528936, 0.017351638714397925,
                    0.013980498610070365, 0.011401549996406437, 0.010765491205053643,
                    0.0037619687896042024, 0.02157292878367737, -0.02080981246775407,
                    0.032511041925434414);
}

/// For a up to 1
AT_INLINE Floats atan(Floats t) {
  return polynomial(t, -0.33333153F, 0.19993769F, -0.14211024F, 0.10665893F, -0.075519934F,
                    0.043209426F, -0.01636652F, 0.0029203598F);
}
AT_INLINE Doubles atan(Doubles t) {
  return polynomial(t, -0.3333333333333302, 0.19999999999944268, -0.14285714282181675,
                    0.11111110995908832, -0.09090906812665642, 0.07692277677819165,
                    -0.06666386806559987, 0.058804272191223445, -0.052530783065543436,
                    0.047208494315127504, -0.04215367849911121, 0.03656514353516968,
                    -0.02978335206593911, 0.021838074673802617, -0.013763346705652345,
                    0.007099985521128468, -0.0028355190990207095, 0.000813964717957847,
                    -0.00014841831625624026, 1.2851805242397334e-05);
}

/// For a up to 1
AT_INLINE Floats sinh(Floats t) { return polynomial(t, 0.16666718F, 0.008330223F, 0.00020376634F); }
AT_INLINE Doubles sinh(Doubles t) {
  return polynomial(t, 0.16666666666666669, 0.00833333333333297, 0.00019841269841531245,
                    2.7557319130352524e-06, 2.5052126861989364e-08, 1.6056999965204122e-10,
                    7.765916630596675e-13);
}

/// For a up to 0.625
AT_INLINE Floats tanh(Floats t) {
  return polynomial(t, -0.33333284F, 0.13331485F, -0.05374299F, 0.020649008F, -0.005715349F);
}
AT_INLINE Doubles tanh(Doubles t) {
  return polynomial(t, -0.3333333333333282, 0.13333333333258404, -0.05396825392982384,
                    0.021869487547273025, -0.008863220666350846, 0.003591986720264145,
                    -0.001454947348637798, 0.0005862816538498351, -0.00022849853254458088,
                    7.707437622915607e-05, -1.6040317874331135e-05);
}

/// Of ln((1 + a) / (1 - a)), whose first term is 2 a, for a up to 0.172
AT_INLINE Doubles log(Doubles t) {
  return polynomial(t, 0.6666666666666737, 0.3999999999939779, 0.28571428745880106,
                    0.22222198227479037, 0.18183582026734627, 0.15313598637905548,
                    0.1480049839990936);
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::fit
