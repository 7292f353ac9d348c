import { defineGenerator } from "../../pipeline/component.js";
import type { Feature } from "../../site/feature.js";
import type { RecordListener } from "./events.js";
import { recordScheme } from "./pages/scheme.js";
import { readRecordSettings, recordSettingsOf } from "./settings.js";

export interface RecordOptions {
  /** They hear of each record that is read or changed while the site is open. */
  readonly recordListeners?: readonly RecordListener[];
}

const generator = defineGenerator({
  name: "records",
  javaClasses: [],
  generate: async (step, context) => (await import("./pages/records.js")).generateRecords(step, context),
});

export const records: Feature<RecordOptions> = {
  name: "records",
  components: { generator: [generator] },
  schemes: [recordScheme],
  configure: ({ recordListeners = [] }, xconf, site) =>
    readRecordSettings(
      xconf,
      site,
      recordListeners.some((each) => each?.read),
    ),
  async start(services, { recordListeners = [] }) {
    const { listeners, mirrors } = recordSettingsOf(services.files.settings);
    if (listeners.length + mirrors.length + recordListeners.length === 0) return undefined;
    return (await import("./followers.js")).followRecords(services, recordListeners);
  },
};
