// A sortable, filterable table whose rows may open.
//
// A column has a `title`, the `value` of an item to sort by, and optionally a `cell` to show instead. `text` columns
// align left and sort upward first; `minor` ones are hidden on a narrow screen.

const rowsPerPage = 15;

class Table {
  constructor(items, columns, { sortBy = "", searchText = null, details = null, onOpen = null, open = [] } = {}) {
    this.items = items;
    this.columns = columns.filter(Boolean);
    this.searchText = searchText;
    this.details = details;
    this.onOpen = onOpen;
    this.opened = new Set(open);
    this.detailRows = new Map();
    this.sorted = this.columns.find((column) => column.title === sortBy);
    this.ascending = Boolean(this.sorted?.text);
    this.headings = this.columns.map((column) =>
      this.cell(
        "th",
        column,
        button(column.title, () => this.sort(column)),
      ),
    );
    this.body = make("tbody");
    this.footer = make("div.table-footer");
    this.filter = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the table" });
    this.filter.oninput = () => this.render();
    const table = make("table.data", make("thead", make("tr", this.headings)), this.body);
    const filter = searchText && items.length > 1 && make("div.filter", this.filter);
    this.element = make("div.table", filter, make("div.card", make("div.scrolls", table), this.footer));
    this.render();
  }

  cell(tag, column, content) {
    return make(`${tag}.${column.text ? "text" : "number"}${column.minor ? ".minor" : ""}`, content);
  }

  sort(column) {
    this.ascending = column === this.sorted ? !this.ascending : Boolean(column.text);
    this.sorted = column;
    this.render();
  }

  // Items without a value come last either way.
  compare(left, right) {
    const [a, b] = [left, right].map(this.sorted.value);
    const sign = this.ascending ? 1 : -1;
    if (typeof a === "string" && typeof b === "string") return sign * a.localeCompare(b, "en", { numeric: true });
    return Number.isFinite(a) && Number.isFinite(b) ? sign * (a - b) : +Number.isFinite(b) - +Number.isFinite(a);
  }

  render() {
    const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const items = this.items.filter((item) =>
      words.every((word) => this.searchText(item).toLowerCase().includes(word)),
    );
    if (this.sorted) items.sort((left, right) => this.compare(left, right));
    this.headings.forEach((heading, index) => {
      heading.ariaSort = this.columns[index] !== this.sorted ? null : this.ascending ? "ascending" : "descending";
    });
    const more = paged(this.body, items, rowsPerPage, (item) => this.rows(item));
    fill(this.footer, items.length === 0 && make("p.note", "Nothing matches."), more);
  }

  rows(item) {
    const row = make(
      "tr",
      this.columns.map((column) => this.cell("td", column, (column.cell ?? column.value)(item))),
    );
    if (!this.details) return [row];
    Object.assign(row, { className: "opens", tabIndex: 0, ariaExpanded: this.opened.has(item) });
    row.onclick = () => {
      if (this.opened.delete(item)) {
        row.nextSibling.remove();
      } else {
        this.opened.add(item);
        row.after(this.detailRow(item));
        this.onOpen?.(item);
      }
      row.ariaExpanded = this.opened.has(item);
    };
    row.onkeydown = (event) => {
      if (event.target !== row || (event.key !== "Enter" && event.key !== " ")) return;
      event.preventDefault();
      row.click();
    };
    return this.opened.has(item) ? [row, this.detailRow(item)] : [row];
  }

  detailRow(item) {
    if (!this.detailRows.has(item)) {
      this.detailRows.set(item, make("tr.details", make("td", { colSpan: this.columns.length }, this.details(item))));
    }
    return this.detailRows.get(item);
  }

  // Opens this item alone, and scrolls to it.
  reveal(item) {
    this.opened = new Set([item]);
    this.filter.value = "";
    this.render();
    const openRow = () => this.body.querySelector(":scope > [aria-expanded=true]");
    while (!openRow()) this.footer.querySelector(".more").click();
    openRow().scrollIntoView({ block: "start" });
    openRow().focus({ preventScroll: true });
  }
}

function countColumn(title, value, minor = false) {
  return { title, value, cell: (item) => formatCount(value(item)), minor };
}

function timeColumn(title, value, minor = false) {
  return { title, value, cell: (item) => time(value(item)), minor };
}

// A time beside a bar, which is full at `whole` seconds.
function barColumn(title, value, whole, phase) {
  return { title, value, cell: (item) => make("span.with-bar", time(value(item)), bar(value(item) / whole, phase)) };
}

function locationColumn(items) {
  const value = (item) => formatLocation(item.heaviest_at);
  const cell = (item) => locationLink(item.heaviest_at);
  return items.some(value) && { title: "Mostly at", value, cell, text: true, minor: true };
}
