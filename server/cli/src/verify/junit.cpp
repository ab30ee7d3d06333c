#include <sstream>

#include "verify/results.hpp"
#include "xml_text.hpp"

namespace bitstep::cli {
namespace {

void write_test_case(std::ostream& out, const FileCheck& file) {
    out << R"(    <testcase classname="bitstep.verify" name=")" << xml_text(file.path)
        << R"(" time=")" << file.seconds << "\">\n";
    if (file.found.outcome() != Verification::Outcome::passed) {
        const char* const element = file.found.error ? "error" : "failure";
        out << "      <" << element << " message=\"" << xml_text(headline_of(file)) << "\">";
        std::istringstream details{details_of(file)};
        for (std::string line; std::getline(details, line);) out << xml_text(line) << '\n';
        out << "</" << element << ">\n";
    }
    out << "    </testcase>\n";
}

}  // namespace

std::string results_junit(std::span<const FileCheck> files) {
    using enum Verification::Outcome;
    std::ostringstream out;
    out.precision(3);
    out << std::fixed << R"(<?xml version="1.0" encoding="UTF-8"?>)" << "\n<testsuites>\n"
        << R"(  <testsuite name="bitstep verify" tests=")" << files.size() << R"(" failures=")"
        << count_of(files, diverged) + count_of(files, incomplete) << R"(" errors=")"
        << count_of(files, unusable) << "\">\n";
    for (const FileCheck& file : files) write_test_case(out, file);
    out << "  </testsuite>\n</testsuites>\n";
    return out.str();
}

}  // namespace bitstep::cli
