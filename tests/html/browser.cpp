#include "html/browser.hpp"

#include "base/text.hpp"
#include "report/html/html.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

std::string driven_page(std::string page, const std::string& script) {
  page.insert(page.find("<title>"), "<script>" + read_file(source_path("tests/html/drive.js")) + "</script>");
  return page.insert(page.rfind("</body>"), "<script>drive(async () => {" + script + "});</script>");
}

// The lines "name=value" that drive.js leaves as the whole document.
Notes notes_in(const Captured& browser) {
  const std::string_view opening = "<xmp>";
  const std::size_t start = browser.output.find(opening), end = browser.output.rfind("</xmp>");
  if (start == std::string::npos) throw Error("the page did not finish. Chromium said:\n{}", browser.errors);
  const std::string text = browser.output.substr(start + opening.size(), end - start - opening.size());
  Notes notes;
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t equals = line.find('=');
    notes.emplace(line.substr(0, equals), line.substr(equals + 1));
  }
  return notes;
}

}  // namespace

Notes drive(const Record& record, const std::string& script, const std::vector<std::string>& flags) {
  return drive_page(render_html(record), script, flags);
}

Notes drive_page(const std::string& page, const std::string& script, const std::vector<std::string>& flags) {
  const TemporaryFolder folder;
  write_file(folder / "page.html", driven_page(page, script));
  // The sandbox refuses to start as root or in most containers. No name resolves, so nothing leaves the machine.
  Command command{{"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                   "--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
                   "--window-size=1300,900", "--virtual-time-budget=5000", "--dump-dom",
                   "--user-data-dir=" + (folder / "profile").string()}};
  command.words.insert(command.words.end(), flags.begin(), flags.end());
  command.words.push_back("file://" + (folder / "page.html").string());
  Notes notes = notes_in(capture(command));
  EXPECT_EQ(notes.at("errors"), "");
  return notes;
}

}  // namespace warpgauge::test
