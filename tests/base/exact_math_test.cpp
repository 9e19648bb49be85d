#include "pica200/base/exact_math.h"

#include <cmath>
#include <random>

#include "support/catch.h"

using namespace pica200;

TEST_CASE("The exact functions agree with the C library", "[exact_math]") {
    std::mt19937 random(1);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random()) / std::mt19937::max();
    };
    double worst = 0;
    const auto compare = [&](double ours, double theirs) {
        const double error = std::fabs(ours - theirs) / std::max(1.0, std::fabs(theirs));
        if (!(error <= worst) && !std::isnan(worst)) worst = error;
    };
    for (int i = 0; i < 20000; ++i) {
        const double x = between(-100, 100);
        const double unit = between(-1, 1);
        compare(exact::sin(x), std::sin(x));
        compare(exact::cos(x), std::cos(x));
        compare(exact::tan(unit * 1.5), std::tan(unit * 1.5));
        compare(exact::atan2(unit, x / 100), std::atan2(unit, x / 100));
        compare(exact::asin(unit), std::asin(unit));
        compare(exact::acos(unit), std::acos(unit));
        compare(exact::exp2(x), std::exp2(x));
        compare(exact::exp(unit * 5), std::exp(unit * 5));
        compare(exact::log2(std::fabs(x)), std::log2(std::fabs(x)));
        compare(exact::pow(std::fabs(x), unit * 2), std::pow(std::fabs(x), unit * 2));
    }
    CHECK(worst < 4e-15);
}

TEST_CASE("The exact functions hit the round values", "[exact_math]") {
    CHECK(exact::sin(0) == 0);
    CHECK(exact::cos(0) == 1);
    CHECK(exact::sin(exact::radians(90)) == 1);
    CHECK(exact::atan2(0, 0) == 0);
    CHECK(exact::atan2(0, -1) == exact::kPi);
    CHECK(exact::acos(1.0000001) == 0);
    CHECK(exact::exp2(-3) == 0.125);
    CHECK(exact::exp2(-1e300) == 0);
    CHECK(exact::log2(1024) == 10);
    CHECK(exact::pow(0, 0) == 1);
    CHECK(exact::pow(0, 2.5) == 0);
    CHECK(exact::pow(1, 2.5) == 1);
    CHECK(exact::pow(-2, 3) == -8);
    CHECK(exact::pow(-2, -3) == -0.125);
    CHECK(std::isnan(exact::pow(-2, 0.5)));
    CHECK(std::isnan(exact::sin(HUGE_VAL)));
}
