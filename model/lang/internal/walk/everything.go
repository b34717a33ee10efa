package walk

import (
	"reflect"

	"github.com/mc/mc/model/lang/internal/typed"
)

// Everything visits, once each and in a fixed order, all expressions and statements that a spec leads
// to. It goes by reflection, so that it cannot miss a field that the tree gains later.
func Everything(spec *typed.Spec, expr func(*typed.Expr), stmt func(*typed.Stmt)) {
	own := reflect.TypeFor[typed.Spec]().PkgPath()
	seen := map[any]bool{}
	var descend func(reflect.Value)
	descend = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			if v.IsNil() || seen[v.Interface()] {
				return
			}
			seen[v.Interface()] = true
			switch node := v.Interface().(type) {
			case *typed.Expr:
				expr(node)
			case *typed.Stmt:
				stmt(node)
			}
			descend(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				descend(v.Index(i))
			}
		case reflect.Struct:
			for i := 0; i < v.NumField() && v.Type().PkgPath() == own; i++ {
				descend(v.Field(i))
			}
		}
	}
	descend(reflect.ValueOf(spec))
}
