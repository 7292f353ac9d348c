import { describe, expect, it } from "vitest";
import { flowSite, template } from "./flow-site.js";

const PRELUDE = `importPackage(java.util); importClass(java.util.Map);
  function show(value) { cocoon.sendPage("view/show", { value: String(value) }); }
  function filled(map, keys) { keys.split(" ").forEach(function (key) { map.put(key, key.length); }); return map; }`;

/** Each script is the body of a function, with what it must return. */
async function expectResults(pairs: [string, string][]) {
  const functions = pairs.map(([body]) => `(function () { ${body} })()`);
  const flow = `${PRELUDE}\nfunction go() { show([${functions.join(",\n")}].map(String).join("~")); }`;
  const site = await flowSite({ "flow.js": flow, "show.xml": template("${value}") });
  expect((await site.content("/go?q=a.b")).split("~"), site.log.join()).toEqual(pairs.map(([, result]) => result));
}

const FRUIT = "pear fig quince apple plum cherry lime mango kiwi date grape melon peach lemon";

describe("Java in flowscript", () => {
  it("iterates maps and sets in Java's order", () =>
    expectResults([
      [
        `return filled(new HashMap(), "${FRUIT}").keySet()`,
        "[plum, date, cherry, kiwi, fig, lime, peach, grape, mango, apple, pear, lemon, melon, quince]",
      ],
      [
        `return filled(new Hashtable(), "${FRUIT}").keySet()`,
        "[peach, grape, pear, quince, fig, melon, date, lime, mango, lemon, apple, plum, cherry, kiwi]",
      ],
      [`return new HashSet(Arrays.asList("${FRUIT}".split(" ").slice(0, 5)))`, "[plum, apple, pear, fig, quince]"],
      [`return filled(new LinkedHashMap(), "10 9 a")`, "{10=2.0, 9=1.0, a=1.0}"],
      [`return filled(new TreeMap(Collections.reverseOrder()), "a c b").firstKey()`, "c"],
    ]));

  it("changes collections through their views, iterators and comparators", () =>
    expectResults([
      [
        `var map = filled(new TreeMap(), "a bb c");
         for (var it = map.entrySet().iterator(); it.hasNext(); ) if (it.next().value == 1) it.remove();
         return map`,
        "{bb=2.0}",
      ],
      [`var l = new Vector(["a", "b", "0"]); l.remove(1); l.remove("0"); return l`, "[a]"],
      [
        `var l = new LinkedList(["ccc", "a", "bb"]);
         Collections.sort(l, new Comparator({ compare: function (a, b) { return b.length() - a.length(); } }));
         return l`,
        "[ccc, bb, a]",
      ],
      [`var a = ["b", "a"]; Arrays.sort(a); return a[0] === "a"`, "true"],
      [`var o = {}, l = new ArrayList(); l.add(o); return [l.get(0) === o, l.contains(o)]`, "true,true"],
      [`var t = new StringTokenizer("a,,b-c", ",-"); return t.countTokens() + t.nextToken()`, "3a"],
      [`return new java.lang.StringBuilder("ab").append(1).insert(0, true).reverse().length()`, "9"],
    ]));

  it("follows Rhino for strings, numbers, properties and instanceof", () =>
    expectResults([
      [
        `var q = cocoon.request.getParameter("q");
         return [q === "a.b", q.length, q.length(), q.contains("."), q.replaceAll("[.]", "-"), q.equalsIgnoreCase(null)]`,
        "true,3,3,true,a-b,false",
      ],
      [
        `var s = new java.lang.String("a b"); return [s.charAt(0), s.replace(/a/, "c"), s.split("\\\\s")[1]]`,
        "97,c b,b",
      ],
      [`return { length: function () { return 7; } }.length()`, "7"],
      [`var n = new java.lang.Integer(2); return [n + 1, n == 2, n.intValue()]`, "3,true,2"],
      [`var d = new java.util.Date(0); d.time = 5; return [d.time, d.before(new Date(6))]`, "5,true"],
      [
        `var m = new HashMap(); return [m.empty, m instanceof Map, m instanceof List, {} instanceof Map]`,
        "true,true,false,false",
      ],
    ]));

  it("lets a script catch Java's exceptions, and its own from a comparator", () =>
    expectResults([
      [
        `try { new ArrayList().iterator().next(); }
         catch (e) { return [e.name, e.javaException instanceof java.lang.RuntimeException, e.message]; }`,
        "JavaException,true,java.util.NoSuchElementException",
      ],
      [`try { throw new java.lang.IllegalStateException("late"); } catch (e) { return e.message; }`, "late"],
      [`try { Collections.sort(new Vector([1, 2]), function () { throw "mine"; }); } catch (e) { return e; }`, "mine"],
    ]));

  it("gives a script none of the host's objects", () =>
    expectResults([
      [
        `var list = new ArrayList(["a"]), values = [list.add, list.get(0), list.toArray(), "".equals, importClass];
         try { list.get(1); } catch (e) { values.push(e); }
         return [values.every(function (v) { return v.constructor.constructor === Function; }), typeof list.constructor]`,
        "true,undefined",
      ],
    ]));

  it("names a class or method that it lacks, and an exception, with the line", async () => {
    const site = await flowSite({
      "flow.js": `importPackage(Packages.org.shop);
        function full() { try { Packages.org.shop.Till.open(); } catch (e) {} }
        function brief() { new Till(); }
        function method() { java.lang.Math.guess(); }
        function overload() { new java.util.ArrayList().get(); }
        function thrown() { new java.util.ArrayList().get(0); }`,
    });
    const causes = {
      full: "Java class org.shop.Till.",
      brief: "Java class org.shop.Till.",
      method: "java.lang.Math has no guess",
      overload: "java.util.ArrayList has no get()",
      thrown: "java.lang.IndexOutOfBoundsException",
    };
    for (const [index, [name, cause]] of Object.entries(causes).entries()) {
      const logged = await site.failure(`/${name}`);
      for (const part of [cause, `flow.js:${index + 2}`]) expect(logged).toContain(part);
    }
  });

  it("logs what a script prints to System.out", async () => {
    const site = await flowSite({
      "flow.js": 'function go() { java.lang.System.out.println("brewing"); cocoon.sendStatus(204); }',
    });
    expect((await site.get("/go")).status).toBe(204);
    expect(site.log.join()).toContain("brewing");
  });

  it("hands Java's objects to a template", async () => {
    const site = await flowSite({
      "flow.js": `${PRELUDE} function go() {
        var map = filled(new LinkedHashMap(), "10 9"), list = new ArrayList(), row = { name: "tea", list: list };
        list.add(row);
        cocoon.sendPage("view/page", { map: map, list: list, text: new java.lang.StringBuffer("ab"),
          day: new java.util.Date(5), url: new java.net.URL("http://example.org/a") });
      }`,
      "page.xml": template(`<jx:forEach var="e" items="\${map.entrySet()}">\${e.key}=\${e.getValue()};</jx:forEach>
        \${map.size()} \${list[0].list[0].name} #{list/name} \${text} #{text} \${text.length()} \${day.getTime()}
        \${url.host} #{url/path}`),
    });
    expect((await site.content("/go")).replace(/\s+/g, " ")).toBe("10=2;9=1; 2 tea tea ab ab 2 5 example.org /a");
  });
});
