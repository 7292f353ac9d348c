import { defineClass, type JavaClass, JavaObject, type JavaValue, raise } from "../../definition.js";
import { javaEquals, javaHash, javaText } from "../../objects.js";
import { addAll, type Collection } from "./lists.js";
import {
  type Entry,
  enumerationOf,
  HashStore,
  HashtableStore,
  KeyView,
  LinkedStore,
  MapStore,
  MapView,
  type Order,
  SetStore,
  SortedStore,
} from "./stores.js";

type JavaMap = JavaObject<MapStore>;

const ENTRY = "java.util.Map$Entry";

const entryText = ({ key, value }: Entry) => `${javaText(key)}=${javaText(value)}`;
const entryHash = ({ key, value }: Entry) => javaHash(key) ^ javaHash(value);
const valuesOf = (store: MapStore) => new MapView(store, ({ value }) => value);
const sum = (hashes: number[]) => hashes.reduce((total, hash) => (total + hash) | 0, 0);

function putAll(store: MapStore, from: MapStore): MapStore {
  for (const { key, value } of from.entries()) store.put(key, value);
  return store;
}

export function setOf(map: MapStore, items: readonly JavaValue[]): SetStore {
  const store = new SetStore(map);
  addAll(store, items);
  return store;
}

const entry = defineClass<Entry>({
  name: ENTRY,
  methods: {
    "Object getKey()": ({ key }) => key,
    "Object getValue()": ({ value }) => value,
    "Object setValue(Object)"(state, value) {
      const former = state.value;
      state.value = value;
      return former;
    },
    "String toString()": entryText,
  },
});

const map = defineClass<MapStore>({
  name: "java.util.Map",
  methods: {
    "int size()": ({ size }) => size,
    "boolean isEmpty()": ({ size }) => size === 0,
    "Object get(Object)": (store, key) => store.find(key)?.value,
    "Object getOrDefault(Object, Object)": (store, key, value) => (store.find(key) ?? { value }).value,
    "Object put(Object, Object)": (store, key, value) => store.put(key, value),
    "Object putIfAbsent(Object, Object)": (store, key, value) => store.find(key)?.value ?? store.put(key, value),
    "void putAll(java.util.Map)": (store, { state }: JavaMap) => putAll(store, state),
    "Object remove(Object)": (store, key) => store.remove(key)?.value,
    "void clear()": (store) => store.entries().forEach(({ key }) => store.remove(key)),
    "boolean containsKey(Object)": (store, key) => store.find(key) !== undefined,
    "boolean containsValue(Object)": (store, value) => valuesOf(store).has(value),
    "java.util.Set keySet()": (store) => new JavaObject("java.util.Set", new KeyView(store)),
    "java.util.Collection values()": (store) => new JavaObject("java.util.Collection", valuesOf(store)),
    "java.util.Set entrySet()": (store) =>
      new JavaObject("java.util.Set", new MapView(store, (each) => new JavaObject(ENTRY, each))),
    "String toString()": (store) => `{${store.entries().map(entryText).join(", ")}}`,
    "int hashCode()": (store) => sum(store.entries().map(entryHash)),
    "boolean equals(Object)"(store, other) {
      const state: unknown = other instanceof JavaObject && other.state;
      if (!(state instanceof MapStore) || state.size !== store.size) return false;
      return store.entries().every(({ key, value }) => javaEquals(value, state.find(key)?.value));
    },
  },
});

const set = defineClass<MapView>({
  name: "java.util.Set",
  supertypes: ["java.util.Collection"],
  methods: {
    "int hashCode()": (store) => sum(store.items().map(javaHash)),
    "boolean equals(Object)"(store, other) {
      const state: unknown = other instanceof JavaObject && other.state;
      return state instanceof KeyView && state.size === store.size && store.items().every((item) => state.has(item));
    },
  },
});

/** `make` takes the capacity, and `roomFor` gives that of a copy, since the order of iteration depends on it. */
function hashedMap(
  name: string,
  supertype: string,
  make: (capacity?: number) => MapStore,
  roomFor = (size: number) => (size === 0 ? 16 : Math.ceil(size / 0.75)),
  methods: JavaClass<MapStore>["methods"] = {},
): JavaClass {
  const copy = (from: MapStore) => putAll(make(roomFor(from.size)), from);
  return defineClass<MapStore>({
    name,
    supertypes: [supertype],
    constructors: { "()": () => make(), "(int)": make, "(java.util.Map)": ({ state }: JavaMap) => copy(state) },
    methods: { "Object clone()": (store) => new JavaObject(name, copy(store)), ...methods },
  });
}

function hashedSet(name: string, supertype: string, make: (capacity?: number) => MapStore): JavaClass {
  return defineClass<SetStore>({
    name,
    supertypes: [supertype],
    constructors: {
      "()": () => new SetStore(make()),
      "(int)": (capacity: number) => new SetStore(make(capacity)),
      "(java.util.Collection)": ({ state }: Collection) =>
        setOf(make(Math.max(16, Math.ceil(state.size / 0.75))), state.items()),
    },
  });
}

const hashtable = hashedMap(
  "java.util.Hashtable",
  "java.util.Map",
  (capacity) => new HashtableStore(capacity),
  (size) => Math.max(2 * size, 11),
  {
    "boolean contains(Object)": (store, value) => valuesOf(store).has(value),
    "java.util.Enumeration keys()": (store) => enumerationOf(new KeyView(store).items()),
    "java.util.Enumeration elements()": (store) => enumerationOf(valuesOf(store).items()),
  },
);

const keyAt = (store: MapStore, index: number) =>
  (store.entries().at(index) ?? raise("java.util.NoSuchElementException")).key;

const treeMap = defineClass<MapStore>({
  name: "java.util.TreeMap",
  supertypes: ["java.util.SortedMap", "java.util.Map"],
  constructors: {
    "()": () => new SortedStore(),
    "(java.util.Comparator)": ({ state }: JavaObject<Order>) => new SortedStore(state),
    "(java.util.Map)": ({ state }: JavaMap) =>
      putAll(new SortedStore(state instanceof SortedStore ? state.order : undefined), state),
  },
  methods: {
    "Object firstKey()": (store) => keyAt(store, 0),
    "Object lastKey()": (store) => keyAt(store, -1),
  },
});

const treeSet = defineClass<SetStore>({
  name: "java.util.TreeSet",
  supertypes: ["java.util.SortedSet", "java.util.Set"],
  constructors: {
    "()": () => new SetStore(new SortedStore()),
    "(java.util.Comparator)": ({ state }: JavaObject<Order>) => new SetStore(new SortedStore(state)),
    "(java.util.Collection)": ({ state }: Collection) => setOf(new SortedStore(), state.items()),
  },
  methods: {
    "Object first()": (store) => keyAt(store.map, 0),
    "Object last()": (store) => keyAt(store.map, -1),
  },
});

const hashed = (capacity?: number) => new HashStore(capacity);
const linked = () => new LinkedStore();

export const mapClasses = [
  entry,
  map,
  set,
  hashedMap("java.util.HashMap", "java.util.Map", hashed),
  hashedMap("java.util.LinkedHashMap", "java.util.HashMap", linked),
  hashedSet("java.util.HashSet", "java.util.Set", hashed),
  hashedSet("java.util.LinkedHashSet", "java.util.HashSet", linked),
  hashtable,
  treeMap,
  treeSet,
];
