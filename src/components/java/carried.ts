/** What a page gets of a Java object that is no collection, date or number. Its other entries are its properties. */
export interface CarriedObject {
  readonly "java:object": {
    readonly className: string;
    readonly text: string;
    /** Only where that is plain data. The object's methods then still work. */
    readonly state: unknown;
  };
}

export function isCarried(value: unknown): value is CarriedObject {
  return typeof value === "object" && value !== null && Object.hasOwn(value, "java:object");
}
