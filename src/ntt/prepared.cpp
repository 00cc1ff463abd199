// An operand that is transformed once and multiplied often.
#include <variant>

#include "arrays/elementwise.hpp"
#include "moduli/arrays.hpp"
#include "ntt/row_plans.hpp"
#include "platform/memory.hpp"
#include "platform/streams.hpp"

namespace moduli {
namespace detail {

class PreparedRows {
 public:
  PreparedRows(const View& b, const Moduli& primes, const NttOptions& options, const Site& site)
      : device_(site.device()),
        bound_(*primes.bound),
        plans_(plans_for(b.shape[-1].size, primes, options, site.stream())),
        words_(nullptr, Element::holding(bound_), site.is_gpu(),
               broadcast(b.shape, primes.view.with_axis(0).shape).packed(Element::holding(bound_).bytes)) {
    const std::size_t bytes = words_.shape.size() * words_.element.bytes;
    if (bytes == 0) return;
    if (site.is_gpu()) {
      on_gpu_ = DeviceArray<std::byte>(bytes, device_);
    } else {
      on_host_ = Buffer<std::byte>(bytes);
    }
    words_.data = site.is_gpu() ? on_gpu_.data() : on_host_.data();
    std::visit([&](const auto& plans) { plans.run(NttWork::prepare, b, words_, nullptr, site); }, plans_);
    if (site.is_gpu()) synchronize(device_, site.stream());  // So that any stream may use it.
  }

  [[nodiscard]] const Shape& shape() const { return words_.shape; }

  void multiply(const View& a, const View& out, Stream stream) const {
    require_same_rows(a.shape, shape());
    const View target = out.shape.axes() == 1 ? conformed(out, broadcast(a.shape, shape())) : out;
    require_same_rows(a.shape, target.shape);
    require_output(target, bound_);
    require_broadcast(a, target.shape);
    require_broadcast(words_, target.shape);
    Placement where = stream;
    where.device = device_;
    Site site(where, {&a, &target});
    std::visit(
        [&](const auto& plans) { plans.run_into(NttWork::multiply_prepared, a, target, &words_, site); },
        plans_);
  }

 private:
  using Plans = std::variant<RowPlans<std::uint32_t>, RowPlans<std::uint64_t>, RowPlans<u128>>;

  /// The order does not show in a product.
  static Plans plans_for(std::size_t length, const Moduli& primes, NttOptions options, Stream stream) {
    options.order = std::has_single_bit(length) ? Order::bit_reversed : Order::natural;
    return with_word(Element::holding(*primes.bound).bytes, [&]<class T>(T /*word*/) -> Plans {
      return RowPlans<T>(length, primes, options, stream);
    });
  }

  Device device_;
  u128 bound_;
  Plans plans_;
  View words_;
  Buffer<std::byte> on_host_;
  DeviceArray<std::byte> on_gpu_;
};

}  // namespace detail

Prepared::Prepared(const View& b, const Moduli& primes, const NttOptions& options, Stream stream) {
  if (b.shape.axes() == 0)
    throw std::invalid_argument("a number cannot be prepared: give an array of coefficients");
  const detail::Site site(detail::placement_of(options.device, stream), {&b, &primes.view});
  rows_ = std::make_shared<const detail::PreparedRows>(b, checked(primes, stream), options, site);
}

const Shape& Prepared::shape() const { return rows_->shape(); }

void Prepared::multiply(const View& a, const Output& out, Stream stream) const {
  rows_->multiply(a, out, stream);
}

}  // namespace moduli
