import { join } from "node:path";
import { expect, it } from "vitest";
import { imago } from "../../support/cli.js";
import { temporaryFolder } from "../../support/site.js";

it("imports with the DTD that the site's catalog names, default attributes and all", () => {
  const site = temporaryFolder({
    "WEB-INF/entities/catalog": 'PUBLIC "-//Example//DTD Teas//EN" "teas.dtd"',
    "WEB-INF/entities/teas.dtd": '<!ENTITY % more SYSTEM "more.ent">%more;<!ATTLIST tea unit CDATA "kg">',
    "WEB-INF/entities/more.ent": '<!ENTITY best "Assam">',
  });
  const dump = temporaryFolder({
    "teas.xml": '<!DOCTYPE teas PUBLIC "-//Example//DTD Teas//EN" "other.dtd"><teas><tea>&best;</tea></teas>',
  });
  const where = ["--site", site, "--state", join(site, ".state")];
  const layout = ["--collection", "teas", "--record", "tea"];
  expect(imago("records", "import", join(dump, "teas.xml"), ...layout, ...where).stdout).toContain("1 record");
  expect(imago("records", "get", "teas", "1", ...where).stdout).toContain('<tea unit="kg">Assam</tea>');
});
