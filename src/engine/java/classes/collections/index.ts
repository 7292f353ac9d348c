import { defineClass, type JavaEnvironment, JavaObject, type JavaValue, raise } from "../../definition.js";
import { javaEquals } from "../../objects.js";
import { addAll, type Collection, listClasses, listText, sameItems, sort } from "./lists.js";
import { mapClasses, setOf } from "./maps.js";
import { type Cursor, enumerationOf, LinkedStore, type ListStore, listOf, naturalOrder, type Order } from "./stores.js";

type List = JavaObject<ListStore>;
type Comparator = JavaObject<Order>;

const reversed = (order: Order) => new JavaObject<Order>("java.util.Comparator", (a, b) => order(b, a));
const setWith = (...items: JavaValue[]) => new JavaObject("java.util.Set", setOf(new LinkedStore(), items));
const itself = (collection: JavaValue) => collection;

function greatest({ state }: Collection, order: Order): JavaValue {
  if (state.size === 0) raise("java.util.NoSuchElementException");
  return state.items().reduce((best, item) => (order(item, best) > 0 ? item : best));
}

const comparator = defineClass<Order>({
  name: "java.util.Comparator",
  methods: { "int compare(Object, Object)": (order, a, b) => order(a, b) },
});

const collections = defineClass({
  name: "java.util.Collections",
  statics: {
    "void sort(java.util.List)": ({ state }: List) => sort(state.array),
    "void sort(java.util.List, java.util.Comparator)": (list: List, { state }: Comparator) =>
      sort(list.state.array, state),
    "void reverse(java.util.List)": ({ state }: List) => state.array.reverse(),
    "void shuffle(java.util.List)"({ state: { array } }: List, environment: JavaEnvironment) {
      for (let last = array.length - 1; last > 0; last--) {
        const other = Math.floor(environment.random() * (last + 1));
        [array[last], array[other]] = [array[other], array[last]];
      }
    },
    "java.util.Comparator reverseOrder()": () => reversed(naturalOrder),
    "java.util.Comparator reverseOrder(java.util.Comparator)": ({ state }: Comparator) => reversed(state),
    "Object max(java.util.Collection)": (all: Collection) => greatest(all, naturalOrder),
    "Object min(java.util.Collection)": (all: Collection) => greatest(all, reversed(naturalOrder).state),
    "int frequency(java.util.Collection, Object)": ({ state }: Collection, value) =>
      state.items().filter((item) => javaEquals(value, item)).length,
    "boolean addAll(java.util.Collection, Object...)": ({ state }: Collection, items: JavaValue[]) =>
      addAll(state, items),
    "java.util.ArrayList list(java.util.Enumeration)": ({ state }: JavaObject<Cursor>) => listOf(state.rest()),
    "java.util.Enumeration enumeration(java.util.Collection)": ({ state }: Collection) => enumerationOf(state.items()),
    "java.util.List emptyList()": () => listOf([]),
    "java.util.Set emptySet()": () => setWith(),
    "java.util.Map emptyMap()": () => new JavaObject("java.util.Map", new LinkedStore()),
    "java.util.List singletonList(Object)": (value) => listOf([value]),
    "java.util.Set singleton(Object)": (value) => setWith(value),
    // Code that ran under Java never changed these, and nothing here runs side by side.
    "java.util.List unmodifiableList(java.util.List)": itself,
    "java.util.Set unmodifiableSet(java.util.Set)": itself,
    "java.util.Map unmodifiableMap(java.util.Map)": itself,
    "java.util.List synchronizedList(java.util.List)": itself,
    "java.util.Set synchronizedSet(java.util.Set)": itself,
    "java.util.Map synchronizedMap(java.util.Map)": itself,
  },
});

const arrays = defineClass({
  name: "java.util.Arrays",
  statics: {
    "java.util.List asList(Object...)": (items: JavaValue[]) => listOf(items),
    "void sort(Object[])": (items: JavaValue[]) => sort(items),
    "void sort(Object[], java.util.Comparator)": (items: JavaValue[], { state }: Comparator) => sort(items, state),
    "void fill(Object[], Object)": (items: JavaValue[], value) => items.fill(value),
    "boolean equals(Object[], Object[])": sameItems,
    "String toString(Object[])": listText,
  },
});

export const collectionClasses = [...listClasses, ...mapClasses, comparator, collections, arrays];
