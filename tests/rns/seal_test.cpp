// Outputs of Microsoft SEAL 4.4.3, whose functions name the expected values. The primes are those of
// CoeffModulus::Create(8, {30, 40, 60, 31, 50}).
#include "support/backends.hpp"
#include "support/numbers.hpp"

namespace moduli::test {
namespace {

using Words = std::vector<std::uint64_t>;

class Seal : public BackendTest {
 protected:
  static constexpr std::size_t n = 8;

  static Numbers rows(const Bigs& values) {
    return {values, Element::of<std::uint64_t>(), {values.size() / n, n}, device()};
  }

  /// Of call(input, output), with the input that SEAL was given.
  template <class Call>
  void expect_output(const Words& expected, const Call& call) const {
    Bigs input;
    for (std::uint64_t i = 1; i <= base.size() * n; ++i)
      input.emplace_back(i * i * i * 0x9E3779B97F4A7C15 % base[(i - 1) / n]);
    const Numbers out = rows(Bigs(expected.size()));
    call(rows(input).view(), out.view());
    EXPECT_TRUE(equal(out.values(), Bigs(expected.begin(), expected.end())));
  }

  const Words base = {1073741441, 1099511627297, 1152921504606846577};
};

TEST_P(Seal, HasTheSameTransforms) {
  const NttOptions options{.wrap = Wrap::negacyclic, .order = Order::bit_reversed};
  const Words ntt_negacyclic_harvey = {
      235656597,          456737252,          762743522,          231028778,          922342640,
      274135276,          18147712,           771877824,          929556831503,       180635810964,
      54705487443,        755546298131,       118588288714,       63877730384,        672232482720,
      403268880574,       670113316488358955, 242505201660927728, 219204770522244027, 1131201016960601765,
      131053463893283381, 992625168973778983, 873910697725937219, 727272068656683855};
  expect_output(ntt_negacyclic_harvey, [&](const View& a, const Output& out) { ntt(a, out, base, options); });
  const Words inverse_ntt_negacyclic_harvey = {
      855177184,          761812353,          248909837,          894266263,          502522115,
      386366118,          822822924,          583818044,          980359560371,       477361407914,
      310783025062,       24307638663,        937571239186,       52501117077,        1023588626780,
      146569246749,       927713443791781915, 556934695386239373, 319799794843526075, 969236821664880655,
      185076143499381628, 58722151627738621,  144980520310533631, 887423120642714035};
  expect_output(inverse_ntt_negacyclic_harvey,
                [&](const View& a, const Output& out) { intt(a, out, base, options); });
}

TEST_P(Seal, HasTheSameRescalingAndFastConversion) {
  const Words divide_and_round_q_last_inplace = {109337442,    975136823,    1014216825,   226577458,
                                                 759701602,    809947327,    377314630,    921604485,
                                                 570846705889, 142542940800, 132295783212, 864310958410,
                                                 139565211798, 544734748974, 980307942638, 1058631841789};
  expect_output(divide_and_round_q_last_inplace,
                [&](const View& a, const Output& out) { rns::rescale(a, base, out); });
  const Words fast_convert_array = {1408921525,      1420757944,      1264293362,      1789576930,
                                    1028754092,      1073507760,      706738626,       2138043803,
                                    460838499237291, 844047788490955, 914907255661852, 674688593886733,
                                    708975019550472, 367453484498589, 971410909783702, 313913373908885};
  expect_output(fast_convert_array, [&](const View& a, const Output& out) {
    rns::convert_base(a, base, {2147483489, 1125899906842273}, out, rns::Conversion::fast);
  });
}

TEST_P(Seal, HasTheSameAutomorphisms) {
  const Words apply_galois = {
      324866020,          774937476,          338454373,          442057182,           374643106,
      233560742,          143898628,          1008028978,         259862522892,        974891799173,
      578833631895,       658392254220,       56047100428,        1054541180809,       489378198896,
      764262169925,       479370525034371167, 748753357469542389, 1052222941775747098, 1138577120635307571,
      225607133691194553, 264904072521088805, 601895778422261814, 905509919928017078};
  expect_output(apply_galois, [&](const View& a, const Output& out) { rns::automorphism(a, 3, out, base); });
  const Words apply_galois_ntt = {
      699098335,           65712463,           233560742,          338454373,          442057182,
      324866020,           143898628,          298803965,          1043464526869,      335249457372,
      1054541180809,       578833631895,       658392254220,       259862522892,       489378198896,
      124619828124,        927314370915652024, 247411584678829499, 264904072521088805, 1052222941775747098,
      1138577120635307571, 479370525034371167, 601895778422261814, 404168147137304188};
  expect_output(apply_galois_ntt, [&](const View& a, const Output& out) {
    rns::automorphism(a, 3, out, base, Order::bit_reversed);
  });
}

MODULI_ON_EVERY_BACKEND(Seal);

}  // namespace
}  // namespace moduli::test
