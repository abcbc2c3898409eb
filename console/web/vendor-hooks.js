/*! preact 11.3.0

The MIT License (MIT)

Copyright (c) 2015-present Jason Miller

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
import{options as n}from"./vendor-preact.js";var t,r,u,o=Object.is,i=0,f=[],c=[],e=n,a=e.__r,v=e.diffed,l=e.__c,h=e.unmount;function m(n){var u=t++;e.__h&&e.__h(r,u,i||n),i=0;var o=r.__H||(r.__H={__:[],__h:[]});return o.__[u]||(o.__[u]={})}function s(n){return i=1,p(D,n)}function p(n,t,u){var i,f=m(2);return f.t=n,f.__c||(f.__=[u?u(t):D(void 0,t),function(n){var t=(f.__N||f.__)[0],r=f.t(t,n);o(t,r)||(f.__N=[r,f.__[1]],f.__c.setState({}))}],f.__c=r,r.__f||(r.__f=!0,r.shouldComponentUpdate=(i=r.shouldComponentUpdate,function(n,t,r){var u=this.__H;if(!u)return!0;var f=!1,c=this.props!=n;if(u.__.some(function(n){n.__N&&(f=!0,o(n.__[0],n.__N[0])||(c=!0))}),i){var e=i.call(this,n,t,r);return f?e||c:e}return!f||c}))),f.__}function y(n,t){var u=m(3);!e.__s&&C(u.__H,t)&&(u.__P=!0,u.__=n,u.u=t,r.__H.__h.push(u))}function d(n,t){var u=m(4);!e.__s&&C(u.__H,t)&&(u.__P=!1,u.__=n,u.u=t,r.__h.push(u))}function _(n){return i=5,A(function(){return{current:n}},[])}function w(n,t,r){i=6,d(function(){if("function"==typeof n){var r=n(t());return function(){n(null),"function"==typeof r&&r()}}if(n)return n.current=t(),function(){return n.current=null}},null==r?r:r.concat(n))}function A(n,t){var r=m(7);return C(r.__H,t)&&(r.__=n(),r.__H=t),r.__}function F(n,t){return i=8,A(function(){return n},t)}function T(n){var t=r.context[n.__c],u=m(9);return u.c=n,t?(null==u.__&&(u.__=!0,t.sub(r)),t.props.value):n.__}function q(n,t){e.useDebugValue&&e.useDebugValue(t?t(n):n)}function b(n){var t=m(10),u=s();return t.__=n,r.componentDidCatch||(r.componentDidCatch=function(n,r){t.__&&t.__(n,r),u[1](n)}),[u[0],function(){return u[1]()}]}function j(){for(var n=m(11),t=r.__v;!n.__;){var u=t.__c||t,o=u.__m||!t.__&&(u.__m=["P0",0]);o&&(n.__=o[0]+"-"+o[1]++),t=t.__}return n.__}function x(n){for(var t,r=[],u=function(){try{z(t)}catch(u){n?e.__e(u,{__:(t=t.__P)&&t.__v}):(t.__c=function(){throw u},r.push(t))}};t=c.shift();)u();c=r}function O(){var n;do{for(x(1);n=f.shift();){var t=n.__H;if(n.__P&&t)try{t.__h.some(z),t.__h.some(B),t.__h=[]}catch(r){t.__h=[],e.__e(r,n.__v)}}}while(c.length)}e.__k=x,e.__r=function(n){a&&a(n);var u=n.__c,o=u.__H;o&&(r==u?u.__h=[]:(o.__h.some(z),o.__h.some(B)),o.__h=[],o.__.some(function(n){n.__N&&(n.__=n.__N),n.u=n.__N=void 0})),r=u,t=0},e.diffed=function(n){v&&v(n);var t=n.__c;t&&t.__H&&(t.__H.__h.length&&k(f.push(t)),t.__H.__.some(function(n){n.u&&(n.__H=n.u)})),r=null},e.__c=function(n,t){t.some(function(n){try{n.__h.some(z),n.__h=n.__h.filter(function(n){return!n.__||B(n)})}catch(t){n.__h=[function(){throw t}]}}),l&&l(n,t)},e.unmount=function(n){h&&h(n);var t,r,u=n.__c;u&&u.__H&&(u.__H.__.some(function(u){try{if(u.__P&&u.__c){if(void 0===r){for(r=n.__;r&&(!r.__c||!r.__c.__P);)r=r.__;r=r&&r.__c}u.__P=r,k(c.push(u))}else z(u)}catch(n){t=n}}),u.__H=void 0,t&&e.__e(t,u.__v))};var P="function"==typeof requestAnimationFrame;function g(n){var t=function(){clearTimeout(r),P&&cancelAnimationFrame(u),setTimeout(n)},r=setTimeout(t,35),u=P&&requestAnimationFrame(t)}function k(n){1!=n&&u==e.requestAnimationFrame||((u=e.requestAnimationFrame)||g)(O)}function z(n){var t=n.__c;"function"==typeof t&&(n.__c=void 0,t())}function B(n){n.__c=n.__()}function C(n,t){return!n||n.length!=t.length||t.some(function(t,r){return!o(t,n[r])})}function D(n,t){return"function"==typeof t?t(n):t}export{F as useCallback,T as useContext,q as useDebugValue,y as useEffect,b as useErrorBoundary,j as useId,w as useImperativeHandle,d as useLayoutEffect,A as useMemo,p as useReducer,_ as useRef,s as useState};
